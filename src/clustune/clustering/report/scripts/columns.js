// One column, by cluster.

const MOST_CHARTED = 40; // clusters
const MOST_TELLING = 3; // categories of one cluster
const ticksOf = (column) => (column.ticks ? { tickvals: column.ticks[0], ticktext: column.ticks[1].map(forPlotly) } : {});
const rounded = (value) => (value === undefined || Number.isNaN(value) ? "" : count(Number(value.toPrecision(4))));

function sharesOf(column, rows) {
  const counts = new Map();
  for (const row of rows) counts.set(column.texts[row], (counts.get(column.texts[row]) ?? 0) + 1);
  return new Map([...counts].map(([level, count]) => [level, count / rows.length]));
}

function groupsOfRows() {
  const groups = new Map(state.view.clusters.map((one) => [mergedInto(one.number), []]));
  for (const row of everyRow) groups.get(mergedInto(state.view.labels[row]))?.push(row);
  const tick = (number) => {
    const name = nameOf(number);
    return `${number} ${innerWidth < 600 ? "" : forPlotly(name.length > 32 ? `${name.slice(0, 31)}…` : name)} `;
  };
  return [...groups].map(([number, rows]) => ({ number, rows, tick: tick(number), title: `${number} ${nameOf(number)}` }));
}

function byNumber(column, groups) {
  const known = (rows) => rows.filter((row) => column.values[row] !== null).sort((a, b) => column.values[a] - column.values[b]);
  const valuesOf = (group) => known(group.rows).map((row) => column.values[row]);
  const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
  const charted = groups.slice(0, MOST_CHARTED);
  if (!column.texts && column.values.every((value) => value === null || value === 0 || value === 1)) {
    const rate = (group) => mean(valuesOf(group));
    const marker = { color: charted.map((group) => colourOf(group.number)) };
    return {
      note: "The share of rows with a 1, or a yes.",
      traces: [{ type: "bar", orientation: "h", x: charted.map(rate), y: charted.map((group) => group.tick), marker }],
      axis: { tickformat: ".0%" },
      headings: ["Share"],
      cells: (group) => [group.rows.length ? `${(100 * rate(group)).toFixed(1)}%` : ""],
    };
  }
  const box = (group) => ({ type: "box", x: valuesOf(group), name: group.tick, boxpoints: false, marker: { color: colourOf(group.number) } });
  return {
    note: "Each box holds the middle half of a cluster, with a line at its median.",
    traces: charted.map(box),
    axis: ticksOf(column),
    headings: ["Lower quartile", "Median", "Upper quartile", ...(column.texts ? [] : ["Mean"])],
    cells: (group) => {
      const rows = known(group.rows);
      const quartiles = [0.25, 0.5, 0.75].map((share) => (rows.length ? cellOf(column, rows[Math.floor(share * rows.length)]) : ""));
      return column.texts ? quartiles : [...quartiles, rounded(mean(valuesOf(group)))];
    },
  };
}

// Each cluster's most telling categories in turn: those that it has most, beyond all rows.
function tellingLevels(shares, overall, most) {
  const excess = (own, level) => own.get(level) - overall.get(level);
  const ranked = shares.map((own) => [...own.keys()].sort((a, b) => excess(own, b) - excess(own, a) || own.get(b) - own.get(a)));
  const inTurn = [...Array(most).keys()].flatMap((rank) => ranked.map((levels) => levels[rank]));
  const chosen = [...new Set(inTurn)].filter((level) => level !== undefined).slice(0, most);
  return chosen.sort((a, b) => overall.get(b) - overall.get(a));
}

function levelsOf(column, most = COLOURS.length) {
  const shares = groupsOfRows().map((group) => sharesOf(column, group.rows));
  return tellingLevels(shares, sharesOf(column, everyRow), most);
}

function byCategory(column, groups) {
  const overall = sharesOf(column, everyRow);
  const shares = new Map(groups.map((group) => [group, sharesOf(column, group.rows)]));
  const charted = groups.slice(0, MOST_CHARTED);
  const levels = levelsOf(column, Math.max(COLOURS.length, charted.length));
  const hasOthers = levels.length < overall.size;
  const names = [...levels.map((level) => level || "missing"), ...(hasOthers ? ["other"] : [])];
  const row = (group) => {
    const own = levels.map((level) => shares.get(group).get(level) ?? 0);
    const others = group.rows.filter((one) => !levels.includes(column.texts[one])).length / (group.rows.length || 1);
    return hasOthers ? [...own, others] : own;
  };
  const rows = new Map(groups.map((group) => [group, row(group)]));
  const bar = (name, place) => ({
    type: "bar",
    orientation: "h",
    name: forPlotly(name),
    x: charted.map((group) => rows.get(group)[place]),
    y: charted.map((group) => group.tick),
    marker: { color: place < levels.length ? colourOf(place) : GREY },
  });
  const own = (group) => tellingLevels([shares.get(group)], overall, MOST_TELLING).map((level) => `${level || "missing"} ${percent(shares.get(group).get(level))}`);
  return {
    note: hasOthers ? "Each cluster's shares of the categories that set clusters apart." : "Each cluster's shares of the categories.",
    traces: names.map(bar),
    axis: { tickformat: ".0%", range: [0, 1] },
    hasLegend: true,
    headings: [...(hasOthers ? ["Most telling"] : []), ...names],
    cells: (group) => [...(hasOthers ? [own(group).join(", ")] : []), ...rows.get(group).map(percent)],
  };
}

function byText(column) {
  const typical = (group) => clusterOf(group.number).typical[0] ?? group.rows[0];
  return {
    note: "A typical text of each cluster. Search for a word to see where it lies on the map.",
    traces: [],
    headings: ["Typical text"],
    cells: (group) => [column.texts[typical(group)] ?? ""],
  };
}

function drawColumn() {
  const column = state.column ?? data.columns[0];
  byId("by-column").hidden = !column;
  if (!column) return;
  const groups = groupsOfRows();
  const shown = { number: byNumber, category: byCategory, text: byText }[column.kind](column, groups);
  const notes = [
    shown.note,
    column.described ? "It was not clustered on." : "",
    everyRow.length < data.total ? `From the ${count(everyRow.length)} rows of this page; profile.csv has all.` : "",
    shown.traces.length && groups.length > MOST_CHARTED ? `The chart has the first ${MOST_CHARTED} clusters.` : "",
  ];
  byId("column-heading").textContent = `${column.name} by cluster`;
  byId("column-note").textContent = notes.join(" ");
  fillTable(byId("column-table"), ["Cluster", ...shown.headings], groups.map((group) => [group.title, ...shown.cells(group)]));
  byId("chart").hidden = !shown.traces.length;
  if (!shown.traces.length) return void (byId("column-values").open = true);
  const height = 60 + 28 * Math.min(groups.length, MOST_CHARTED) + (shown.hasLegend ? 70 : 0);
  byId("chart").style.height = `${height}px`;
  const layout = {
    height,
    margin: { l: 10, r: 20, t: 5, b: 30 },
    barmode: "stack",
    dragmode: false,
    showlegend: Boolean(shown.hasLegend),
    legend: { orientation: "h", y: 1, yanchor: "bottom", traceorder: "normal" },
    xaxis: { fixedrange: true, automargin: true, ...shown.axis },
    yaxis: { fixedrange: true, automargin: true, type: "category", autorange: "reversed" },
  };
  Plotly.react("chart", shown.traces, layout, { displayModeBar: false, responsive: true });
}
