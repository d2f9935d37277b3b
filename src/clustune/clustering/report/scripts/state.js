// The data, what is in view, and small helpers. Users' text only ever becomes text nodes.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const everyRow = [...data.keys.row.keys()];
const isTouch = matchMedia("(pointer: coarse)").matches;

// Okabe and Ito's first, for readers with colour blindness. Each next round has another shape.
const COLOURS = [
  "#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#332288", "#999933",
  "#882255", "#222222", "#AA44EE", "#77CC22", "#8C564B",
];
const SHAPES = [["circle", "●"], ["square", "■"], ["triangle-up", "▲"], ["diamond", "◆"], ["cross", "✚"], ["x", "✖"]];
const GREY = "#bbbbbb";

const state = { view: data.views[0], column: null, cluster: null, row: null, search: "", zoom: null };

// The names and merges tried on the page, for each view.
const trials = new Map(data.views.map((view) => [view, { names: new Map(), into: new Map() }]));
const tried = () => trials.get(state.view);
const clusterOf = (number, view = state.view) => view.clusters.find((one) => one.number === number);
const mergedInto = (number) => tried().into.get(number) ?? number;
const colourOf = (number) => (number < 0 ? GREY : COLOURS[number % COLOURS.length]);
const shapeOf = (number) => SHAPES[Math.floor(Math.max(number, 0) / COLOURS.length) % SHAPES.length];
const isSingledOut = (number) => state.cluster === null || mergedInto(number) === mergedInto(state.cluster);

function nameOf(number) {
  return number < 0 ? "no cluster" : (tried().names.get(number) ?? clusterOf(number).name);
}

const count = (number) => number.toLocaleString("en-US");
const percent = (share) => (share > 0 && share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`);
const rowName = (row) => data.ids.map((id) => `${id}: ${data.keys[id][row]}`).join(", ");
const cellOf = (column, row) => (column.texts ? column.texts[row] : String(column.values[row] ?? ""));

// Plotly reads tags in its texts.
const forPlotly = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter((child) => child !== null));
  return made;
}

function chip(number) {
  const shape = state.view.clusters.length > COLOURS.length ? ` ${shapeOf(mergedInto(number))[1]}` : "";
  const made = element("span", { className: "chip" }, number + shape);
  made.style.borderColor = colourOf(mergedInto(number));
  return made;
}

function fillTable(table, headings, rows) {
  const cell = (content) => element("td", { className: content.length > 40 ? "prose" : "" }, content);
  table.replaceChildren(
    element("tr", {}, ...headings.map((heading) => element("th", { scope: "col" }, heading))),
    ...rows.map((cells) => element("tr", {}, ...cells.map(cell))),
  );
}

function writeAddress() {
  const parts = {
    view: state.view === data.views[0] ? null : state.view.id,
    column: state.column?.name ?? null,
    cluster: state.cluster,
    row: state.row === null ? null : data.keys.row[state.row],
  };
  const address = new URLSearchParams(Object.entries(parts).filter(([, value]) => value !== null));
  if (`${address}` !== location.hash.slice(1)) history.pushState(null, "", `#${address}`);
}

function readAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  const number = (key) => (address.has(key) ? Number(address.get(key)) : null);
  const row = data.keys.row.indexOf(number("row"));
  state.view = data.views.find((view) => view.id === address.get("view")) ?? data.views[0];
  state.column = data.columns.find((column) => column.name === address.get("column")) ?? null;
  state.cluster = clusterOf(number("cluster"))?.number ?? null;
  state.row = row < 0 ? null : row;
}
