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

// `found` is one of the data's views, and `view` is the same with the changes tried on the page.
const state = { found: null, view: null, column: null, cluster: null, row: null, search: "", zoom: null };
const isSample = everyRow.length < data.rows;

const clusterOf = (number) => state.view.byNumber.get(number);
const colourOf = (number) => (number < 0 ? GREY : COLOURS[number % COLOURS.length]);
const shapeOf = (number) => SHAPES[Math.floor(Math.max(number, 0) / COLOURS.length) % SHAPES.length];
const isSingledOut = (number) => state.cluster === null || number === state.cluster;
const nameOf = (number) => (number < 0 ? "no cluster" : clusterOf(number).name);
const weightOf = (row) => data.weights?.[row] ?? 1;

const sum = (values) => values.reduce((total, value) => total + value, 0);
const count = (number) => number.toLocaleString("en-US");
const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
const sizeOf = (size) => (data.weights ? `weight ${significant(size, 3, 1000)}` : counted(size, "row"));
const percent = (share) => (Number.isNaN(share) ? "none" : share > 0 && share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`);
const rowName = (row, keys = data.keys) => data.ids.map((id) => `${id}: ${keys[id][row]}`).join(", ");
const cellOf = (column, row) => column.cells?.[row] ?? column.texts?.[row] ?? String(column.values[row] ?? "");

// To so many digits, or whole if it has more, so that years stay years.
function significant(value, digits = 3, groupedFrom = 10000) {
  if (Number.isNaN(value)) return "none";
  const short = Math.abs(value) < 10 ** (digits - 1) ? Number(value.toPrecision(digits)) : Math.round(value);
  return Math.abs(short) < groupedFrom ? String(short) : count(short);
}

function exactPercent(share) {
  if (Number.isNaN(share)) return "none";
  return `${share > 1e-12 && share < 0.001 ? significant(100 * share, 2) : Math.abs(100 * share).toFixed(1)}%`;
}

// Plotly reads tags in its texts.
const forPlotly = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter((child) => child !== null));
  return made;
}

function chip(number) {
  const shape = state.view.clusters.length > COLOURS.length ? ` ${shapeOf(number)[1]}` : "";
  const made = element("span", { className: "chip" }, number + shape);
  made.style.borderColor = colourOf(number);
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
    view: state.found === data.views[0] ? null : state.found.id,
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
  state.found = data.views.find((view) => view.id === address.get("view")) ?? data.views[0];
  state.view = withChanges(state.found);
  state.column = data.columns.find((column) => column.name === address.get("column")) ?? null;
  state.cluster = clusterOf(number("cluster"))?.number ?? null;
  state.row = row < 0 ? null : row;
}
