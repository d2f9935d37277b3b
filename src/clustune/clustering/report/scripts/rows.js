// Finding rows, listing them, and taking them away.

const LISTED_ROWS = 30;
const OFFERED_MATCHES = 5;
const wordyColumns = data.columns.filter((column) => column.kind !== "number");
const idsOf = (row) => data.ids.map((id) => String(data.keys[id][row]));
const lowerIds = everyRow.map((row) => idsOf(row).map((id) => id.toLowerCase()));
const searchable = everyRow.map((row) => [...lowerIds[row], ...wordyColumns.map((column) => column.texts[row].toLowerCase())].join("\n"));

// A whole id finds its own row, and not those whose ids contain it.
function matchingRows() {
  const sought = state.search.trim().toLowerCase();
  const exact = everyRow.filter((row) => lowerIds[row].includes(sought));
  return exact.length ? exact : everyRow.filter((row) => searchable[row].includes(sought));
}

function rowsInView() {
  const places = data.maps[state.view.map];
  const isOnMap = (row) => (state.zoom ?? []).every(([low, high], axis) => low <= places[axis][row] && places[axis][row] <= high);
  const typical = new Set(state.view.clusters.flatMap((one) => one.typical));
  const rank = (row) => (typical.has(row) ? state.view.labels[row] : data.total + data.keys.row[row]);
  const rows = matchingRows().filter((row) => isSingledOut(state.view.labels[row]) && isOnMap(row));
  return rows.sort((a, b) => rank(a) - rank(b));
}

function openRow(row) {
  show({ row });
  byId("found-heading").focus();
}

function fillRows(table, rows) {
  const cells = (row) => [
    element("button", { onclick: () => openRow(row) }, idsOf(row).join(", ")),
    element("span", {}, chip(state.view.labels[row]), nameOf(state.view.labels[row])),
    `${state.view.confidence[row]}%`,
    ...data.columns.map((column) => cellOf(column, row)),
  ];
  fillTable(table, [data.ids.join(", "), "Cluster", "Confidence", ...data.columns.map((column) => column.name)], rows.map(cells));
}

function drawRows() {
  const rows = rowsInView();
  const sample = everyRow.length < data.total ? ", from this page's sample" : "";
  const listed = rows.length > LISTED_ROWS ? `; the first ${LISTED_ROWS}` : "";
  byId("rows-heading").textContent = `${count(rows.length)} row${rows.length === 1 ? "" : "s"} in view${sample}${listed}`;
  fillRows(byId("rows"), rows.slice(0, LISTED_ROWS));
}

function drawMatches() {
  if (!state.search.trim()) return byId("matches").replaceChildren();
  const rows = matchingRows();
  const sample = everyRow.length < data.total ? ` among the ${count(everyRow.length)} on this page; clusters.csv has every row` : "";
  const offered = rows.slice(0, OFFERED_MATCHES).map((row) => element("button", { onclick: () => openRow(row) }, rowName(row)));
  byId("matches").replaceChildren(`${count(rows.length)} matching row${rows.length === 1 ? "" : "s"}${sample}. `, ...offered);
}

function drawFound() {
  const { row, view } = state;
  byId("found").hidden = row === null;
  if (row === null) return;
  byId("found-heading").textContent = rowName(row);
  const sure = ` with a confidence of ${view.confidence[row]}%. Its nearest neighbours follow it.`;
  byId("found-cluster").replaceChildren("It is in ", chip(view.labels[row]), element("b", {}, nameOf(view.labels[row])), sure);
  fillRows(byId("neighbours"), [row, ...data.neighbours[row]]);
}

// A spreadsheet would run a cell that starts like a formula.
function csvCell(cell) {
  const text = /^\s*[=+\-@]/.test(cell) && Number.isNaN(Number(cell)) ? `'${cell}` : String(cell);
  return /[",\n\r]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function downloadRows() {
  const keys = Object.keys(data.keys);
  const line = (row) => {
    const number = mergedInto(state.view.labels[row]);
    const own = [number, nameOf(number), state.view.confidence[row] / 100];
    return [...keys.map((key) => data.keys[key][row]), ...own, ...data.columns.map((column) => cellOf(column, row))];
  };
  const headings = [...keys, "cluster", "name", "confidence", ...data.columns.map((column) => column.name)];
  const rows = rowsInView().sort((a, b) => data.keys.row[a] - data.keys.row[b]);
  const text = [headings, ...rows.map(line)].map((cells) => `${cells.map(csvCell).join(",")}\n`).join("");
  const href = URL.createObjectURL(new Blob(["\ufeff", text], { type: "text/csv" }));
  element("a", { href, download: "rows.csv" }).click();
}
