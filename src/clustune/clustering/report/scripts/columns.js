// One column, by cluster.

const MOST_CHARTED = 200; // clusters
const MOST_LEVELS = 40;
const MOST_TELLING = 3; // categories of one cluster
const ticksOf = (column) => (column.ticks ? { tickvals: column.ticks[0], ticktext: column.ticks[1].map(forPlotly) } : {});

function sharesOf(column, rows) {
  const [held, whole] = [new Map(), sum(rows.map(weightOf))];
  for (const row of rows) held.set(column.texts[row], (held.get(column.texts[row]) ?? 0) + weightOf(row));
  return new Map([...held].map(([level, weight]) => [level, weight / whole]));
}

// Of rows in their order, the one at which so large a share of the weight is passed.
function rowAt(rows, share) {
  let left = share * sum(rows.map(weightOf));
  return rows.find((row) => (left -= weightOf(row)) < 0) ?? rows.at(-1);
}

function groupsOfRows() {
  const groups = new Map(state.view.clusters.map((one) => [one.number, []]));
  for (const row of everyRow.filter(weightOf)) groups.get(state.view.labels[row])?.push(row);
  const tick = (number) => {
    const name = nameOf(number);
    return `${number} ${innerWidth < 600 ? "" : forPlotly(name.length > 32 ? `${name.slice(0, 31)}…` : name)} `;
  };
  return [...groups].map(([number, rows]) => ({ number, rows, tick: tick(number), title: `${number} ${nameOf(number)}` }));
}

function byNumber(column, groups) {
  const { values } = column;
  const known = new Map(groups.map((group) => [group, group.rows.filter((row) => values[row] !== null).sort((a, b) => values[a] - values[b])]));
  const mean = (group) => sum(known.get(group).map((row) => weightOf(row) * values[row])) / sum(known.get(group).map(weightOf));
  const charted = groups.slice(0, MOST_CHARTED);
  if (!column.texts && values.every((value) => value === null || value === 0 || value === 1)) {
    const marker = { color: charted.map((group) => colourOf(group.number)) };
    return {
      note: "The share of rows with a 1, or a yes.",
      traces: [{ type: "bar", orientation: "h", x: charted.map(mean), y: charted.map((group) => group.tick), marker }],
      axis: { tickformat: ".3~p" },
      headings: ["Share"],
      cells: (group) => [exactPercent(mean(group))],
    };
  }
  const box = (group) => {
    const [lowerfence, q1, median, q3, upperfence] = [0.05, 0.25, 0.5, 0.75, 0.95].map((share) => [values[rowAt(known.get(group), share)]]);
    const marker = { color: colourOf(group.number) };
    return { type: "box", orientation: "h", y: [group.tick], name: "", lowerfence, q1, median, q3, upperfence, marker };
  };
  const written = (row) => (row === undefined ? "none" : (column.texts?.[row] ?? significant(values[row], 7)));
  return {
    note: "Each box holds the middle half of a cluster, with a line at its median. Its whiskers hold nine tenths.",
    traces: charted.map(box),
    axis: ticksOf(column),
    headings: ["Lower quartile", "Median", "Upper quartile", ...(column.texts ? [] : ["Mean"])],
    cells: (group) => {
      const quartiles = [0.25, 0.5, 0.75].map((share) => written(rowAt(known.get(group), share)));
      return column.texts ? quartiles : [...quartiles, significant(mean(group), 4)];
    },
  };
}

// From the sums, since the rows' own values would flatter the clusters.
function byOutcome(column, groups) {
  const [figures, charted] = [figuresOf("outcome"), groups.slice(0, MOST_CHARTED)];
  const of = (figure, group) => estimate(figure, clusterOf(group.number));
  const bars = (figure, place) => {
    const own = charted.map((group) => of(figure, group));
    const error_x = { array: own.map((one) => one.high - one.mean), arrayminus: own.map((one) => one.mean - one.low), color: "#1c1c1c", visible: figures.length === 1 };
    const color = figures.length > 1 ? colourOf(place) : charted.map((group) => colourOf(group.number));
    return { type: "bar", orientation: "h", name: forPlotly(figure.heading), x: own.map((one) => one.mean), y: charted.map((group) => group.tick), error_x, marker: { color } };
  };
  return {
    note: "The outcome in each cluster, with its 95% interval.",
    traces: figures.map(bars),
    axis: figures[0].unit === "share" ? { tickformat: ".3~p" } : {},
    hasLegend: figures.length > 1,
    headings: figures.flatMap((figure) => [figure.heading, "Interval"]),
    cells: (group) => figures.flatMap((figure) => [write(figure, of(figure, group).mean), intervalOf(figure, of(figure, group))]),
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
  const levels = levelsOf(column, Math.max(COLOURS.length, Math.min(groups.length, MOST_LEVELS)));
  const hasOthers = levels.length < overall.size;
  const names = [...levels.map((level) => level || "missing"), ...(hasOthers ? ["other"] : [])];
  const row = (group) => {
    const own = levels.map((level) => shares.get(group).get(level) ?? (group.rows.length ? 0 : NaN));
    const others = sum(group.rows.filter((one) => !levels.includes(column.texts[one])).map(weightOf)) / sum(group.rows.map(weightOf));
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
  const telling = new Set(state.view.figures.map((figure) => figure.heading));
  const column = state.column ?? data.columns.find((one) => one.role !== "clustered" || telling.has(one.name)) ?? data.columns[0];
  byId("by-column").hidden = !column;
  if (!column) return;
  const groups = groupsOfRows();
  const isOutcome = column.role === "outcome";
  const shown = (isOutcome ? byOutcome : { number: byNumber, category: byCategory, text: byText }[column.kind])(column, groups);
  const notes = [
    shown.note,
    column.role === "described" ? "It was not clustered on." : "",
    data.weights ? "Rows count by their weights." : "",
    isSample && !isOutcome ? `From the ${count(everyRow.length)} rows of this page; profile.csv has all.` : "",
    shown.traces.length && groups.length > MOST_CHARTED ? `The chart has the first ${MOST_CHARTED} clusters, and the table below it has all.` : "",
  ];
  byId("column-heading").textContent = `${column.name} by cluster`;
  byId("column-note").textContent = notes.join(" ");
  fillTable(byId("column-table"), ["Cluster", ...shown.headings], groups.map((group) => [group.title, ...shown.cells(group)]));
  byId("chart").hidden = !shown.traces.length;
  if (!shown.traces.length) return void (byId("column-values").open = true);
  const ticks = groups.slice(0, MOST_CHARTED).map((group) => group.tick);
  const height = 60 + 28 * ticks.length + (shown.hasLegend ? 70 : 0);
  byId("chart").style.height = `${height}px`;
  const layout = {
    height,
    margin: { l: 10, r: 20, t: 5, b: 30 },
    barmode: "stack",
    dragmode: false,
    showlegend: Boolean(shown.hasLegend),
    legend: { orientation: "h", y: 1, yanchor: "bottom", traceorder: "normal" },
    xaxis: { fixedrange: true, automargin: true, ...shown.axis },
    yaxis: { fixedrange: true, automargin: true, type: "category", categoryarray: ticks, range: [ticks.length - 0.5, -0.5] },
  };
  Plotly.react("chart", shown.traces, layout, { displayModeBar: false, responsive: true });
}
