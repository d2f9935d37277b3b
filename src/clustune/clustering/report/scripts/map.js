// The map of the rows.

const mappedRows = everyRow.slice(0, data.mapped);
const MARGIN = 0.07; // around the dots, where a label always finds room
const LABEL_PIXELS = 22;
const MOST_LABELS = 200; // Any other cluster has its label once it is singled out.
const FADED = 0.16;

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

function dots(rows, marker, isLit = () => true) {
  const [xs, ys] = data.maps[state.view.map];
  const size = Math.max(4, Math.min(9, 220 / Math.sqrt(data.mapped)));
  const label = (row) => state.view.labels[row];
  return {
    type: "scatter",
    mode: "markers",
    x: rows.map((row) => xs[row]),
    y: rows.map((row) => ys[row]),
    customdata: rows,
    hoverinfo: "text",
    text: rows.map((row) => forPlotly(`${rowName(row)}: ${nameOf(label(row))}`)),
    marker: { size, opacity: rows.map((row) => (isLit(row) ? 0.8 : FADED)), line: { width: 0 }, ...marker },
  };
}

function markerFor(column) {
  const homes = mappedRows.map((row) => state.view.labels[row]);
  const symbol = homes.map((number) => shapeOf(number)[0]);
  if (!column || column.kind === "text") return { symbol, color: homes.map(colourOf) };
  if (column.kind === "category") {
    const levels = levelsOf(column);
    return { color: mappedRows.map((row) => colourOf(levels.indexOf(column.texts[row]))) };
  }
  // The colours span most values, so that one far value does not take the whole scale.
  const known = column.values.filter((value) => value !== null).sort((a, b) => a - b);
  const ends = [0.02, 0.98].map((share) => known[Math.floor(share * known.length)]);
  const [cmin, cmax] = ends[0] < ends[1] ? ends : [known[0], known.at(-1)];
  const colorbar = { orientation: "h", y: 0, yanchor: "top", thickness: 10, ...ticksOf(column) };
  return { color: mappedRows.map((row) => column.values[row]), colorscale: "Viridis", cmin, cmax, colorbar };
}

// Each label goes into the nearest empty square of a grid, with a line to its cluster.
function labelsBesideDots() {
  const [xs, ys] = data.maps[state.view.map];
  const across = Math.max(Math.floor(byId("map").clientWidth / LABEL_PIXELS), 4);
  const side = (1 + 2 * MARGIN) / across;
  const place = (value) => Math.floor((value + MARGIN) / side);
  const taken = new Set();
  for (const row of mappedRows)
    for (const [dx, dy] of [[-1, -1], [-1, 1], [1, -1], [1, 1]])
      taken.add(place(xs[row] + (dx * side) / 6) * across + place(ys[row] + (dy * side) / 6));
  const middle = (square) => [Math.floor(square / across), square % across].map((at) => (at + 0.5) * side - MARGIN);
  let free = [...Array(across ** 2).keys()].filter((square) => !taken.has(square));
  const least = (items, cost) => items.reduce((best, item) => (cost(item) < cost(best) ? item : best));

  const labelled = state.view.clusters.filter((one) => isSingledOut(one.number)).slice(0, MOST_LABELS);
  return labelled.flatMap(({ number }) => {
    const rows = mappedRows.filter((row) => state.view.labels[row] === number);
    if (!rows.length || !free.length) return [];
    const centre = [xs, ys].map((values) => median(rows.map((row) => values[row])));
    const square = least(free, (one) => Math.hypot(...middle(one).map((value, axis) => value - centre[axis])));
    free = free.filter((other) => other !== square);
    const [ax, ay] = middle(square);
    const nearest = least(rows, (row) => Math.hypot(xs[row] - centre[0], ys[row] - centre[1]));
    const line = { x: xs[nearest], y: ys[nearest], arrowhead: 0, arrowwidth: 0.8, arrowcolor: "#555" };
    return [{ ...line, ax, ay, axref: "x", ayref: "y", text: `<b>${number}</b>`, borderpad: 0, font: { size: 12 } }];
  });
}

function drawMap() {
  const matching = new Set(matchingRows());
  const isLit = (row) => isSingledOut(state.view.labels[row]) && matching.has(row);
  const traces = [dots(mappedRows, markerFor(state.column), isLit)];
  if (state.row !== null)
    traces.push(dots([state.row], { size: 18, symbol: "circle-open", color: "black", line: { width: 3 } }));
  const axis = (at) => ({ visible: false, range: [...(state.zoom?.[at] ?? [-MARGIN, 1 + MARGIN])], fixedrange: isTouch });
  const layout = {
    margin: { l: 0, r: 0, t: 0, b: state.column?.kind === "number" ? 45 : 0 },
    xaxis: axis(0),
    yaxis: axis(1),
    showlegend: false,
    hovermode: "closest",
    dragmode: isTouch ? false : "zoom",
    annotations: labelsBesideDots(),
  };
  Plotly.react("map", traces, layout, { displayModeBar: false, responsive: true });
  const levels = state.column?.kind === "category" ? levelsOf(state.column) : [];
  byId("legend").replaceChildren(
    ...levels.map((level, place) => {
      const swatch = element("span", { className: "swatch" });
      swatch.style.background = colourOf(place);
      return element("span", {}, swatch, level || "missing");
    }),
  );
}

function onMapKey(event) {
  const next = (items, now, step) => items.at(now === null ? Math.min(step, 0) : (items.indexOf(now) + step) % items.length);
  const step = { ArrowRight: 1, ArrowLeft: -1, ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.key === "Escape") show({ cluster: null, row: null, zoom: null });
  else if (!step) return;
  else if (["ArrowRight", "ArrowLeft"].includes(event.key))
    show({ cluster: next(state.view.clusters.map((one) => one.number), state.cluster, step), row: null });
  else show({ row: next(rowsInView(), state.row, step) ?? null });
  event.preventDefault();
  byId("map").scrollIntoView({ block: "nearest" });
}

function tellMap() {
  const parts = [
    state.cluster === null ? null : `Cluster ${state.cluster}: ${nameOf(state.cluster)}.`,
    state.row === null ? null : `The ring marks ${rowName(state.row)}.`,
    state.zoom ? "Double-click to zoom out." : null,
  ];
  byId("map-status").textContent = parts.filter(Boolean).join(" ");
}

function listenToMap() {
  const map = byId("map");
  map.onkeydown = onMapKey;
  let pointer = null;
  map.addEventListener("pointerdown", ({ pointerType }) => (pointer = pointerType), true);
  map.on("plotly_click", ({ points: [point] }) => {
    if (pointer === null) return; // Plotly reports a tap twice, as a touch and as a click.
    const isTap = pointer === "touch";
    pointer = null;
    const number = state.view.labels[point.customdata];
    const isLit = number === state.cluster || number < 0;
    // A second click opens the row. A second tap does not, as that would scroll the map away.
    if (isLit && isTap) show({ cluster: null });
    else if (isLit) openRow(point.customdata);
    else show({ cluster: number });
  });
  map.on("plotly_relayout", (change) => {
    if (!Object.keys(change).some((key) => key.includes("range"))) return;
    const ranges = [map.layout.xaxis.range, map.layout.yaxis.range];
    const isWhole = ranges.every(([low, high]) => low <= 0 && high >= 1);
    state.zoom = isWhole ? null : ranges.map((range) => [...range]);
    drawRows();
    tellMap();
  });
}
