// Finding rows, listing them, and taking them away.

const LISTED_ROWS = 30;
const OFFERED_MATCHES = 5;
const wordyColumns = data.columns.filter((column) => column.kind !== "number");
const idsOf = (row) => data.ids.map((id) => String(data.keys[id][row]));
const lowerIds = everyRow.map((row) => idsOf(row).map((id) => id.toLowerCase()));
const searchable = everyRow.map((row) => [...lowerIds[row], ...wordyColumns.map((column) => column.texts[row].toLowerCase())].join("\n"));

const sought = () => state.search.trim().toLowerCase();
const rowsWithId = () => (sought() ? everyRow.filter((row) => lowerIds[row].includes(sought())) : []);

// Of the rows whose values the page does not hold.
function othersWithId() {
  const [wanted, rows] = [sought(), new Set()];
  for (const ids of wanted ? Object.values(data.others?.keys ?? {}) : [])
    ids.forEach((id, row) => String(id).toLowerCase() === wanted && rows.add(row));
  return [...rows];
}

// A whole id finds its own row, and not those whose ids contain it.
function matchingRows() {
  const [exact, wanted] = [rowsWithId(), sought()];
  return exact.length || othersWithId().length ? exact : everyRow.filter((row) => searchable[row].includes(wanted));
}

// A merge changes it, in a way that only `revise` can work out.
const confidenceOf = (row) => (state.view.hasMerges ? null : state.view.confidence[row] / 1000);

function rowsInView() {
  const places = data.maps[state.view.map];
  const isOnMap = (row) => (state.zoom ?? []).every(([low, high], axis) => low <= places[axis][row] && places[axis][row] <= high);
  const typical = new Set(state.view.clusters.flatMap((one) => one.typical));
  const rank = (row) => (typical.has(row) ? state.view.labels[row] : data.rows + data.keys.row[row]);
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
    ...(state.view.hasMerges ? [] : [percent(confidenceOf(row))]),
    ...data.columns.map((column) => cellOf(column, row)),
  ];
  const own = state.view.hasMerges ? ["Cluster"] : ["Cluster", "Confidence"];
  fillTable(table, [data.ids.join(", "), ...own, ...data.columns.map((column) => column.name)], rows.map(cells));
}

function drawRows() {
  const rows = rowsInView();
  const sample = isSample ? ", from this page's sample" : "";
  const listed = rows.length > LISTED_ROWS ? `; the first ${LISTED_ROWS}` : "";
  byId("rows-heading").textContent = `${counted(rows.length, "row")} in view${sample}${listed}`;
  fillRows(byId("rows"), rows.slice(0, LISTED_ROWS));
}

function otherRow(row) {
  const { homes, which, numberOf } = state.view;
  const number = numberOf(homes[data.others.parts[which][row]]);
  return element("span", {}, `${rowName(row, data.others.keys)} is in `, chip(number), `${nameOf(number)}. `);
}

function drawMatches() {
  if (!sought()) return byId("matches").replaceChildren();
  const [rows, others, typed] = [matchingRows(), othersWithId(), state.search.trim()];
  const here = `among the ${count(everyRow.length)} on this page`;
  const exact = rowsWithId().length + others.length;
  const none = data.others ? `No row has the id “${typed}”.` : `No row ${here} has the id “${typed}”; clusters.csv has every row.`;
  const partly = ` It is within the ids or words of ${counted(rows.length, "row")}${isSample ? ` ${here}` : ""}.`;
  byId("matches").replaceChildren(
    exact ? `${counted(exact, "row")} with this id. ` : `${none}${rows.length ? partly : ""} `,
    ...rows.slice(0, OFFERED_MATCHES).map((row) => element("button", { onclick: () => openRow(row) }, rowName(row))),
    ...others.slice(0, OFFERED_MATCHES).map(otherRow),
    others.length ? "This page holds the values of a sample only." : "",
  );
}

function drawFound() {
  const { row, view } = state;
  byId("found").hidden = row === null;
  if (row === null) return;
  byId("found-heading").textContent = rowName(row);
  const sure = `${view.hasMerges ? "" : ` with a confidence of ${percent(confidenceOf(row))}`}. Its nearest neighbours follow it.`;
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
  const own = ["cluster", "name", "confidence"].slice(0, state.view.hasMerges ? 2 : 3);
  const line = (row) => {
    const number = state.view.labels[row];
    const found = [number, clusterOf(number)?.name ?? "", confidenceOf(row)].slice(0, own.length);
    return [...keys.map((key) => data.keys[key][row]), ...found, ...data.columns.map((column) => cellOf(column, row))];
  };
  const beside = (name) => ([...keys, "cluster", "name", "confidence"].includes(name) ? `${name} (data)` : name);
  const headings = [...keys, ...own, ...data.columns.map((column) => beside(column.name))];
  const rows = rowsInView().sort((a, b) => data.keys.row[a] - data.keys.row[b]);
  const text = [headings, ...rows.map(line)].map((cells) => `${cells.map(csvCell).join(",")}\n`).join("");
  const href = URL.createObjectURL(new Blob(["\ufeff", text], { type: "text/csv" }));
  element("a", { href, download: isSample ? "sample-of-rows.csv" : "rows.csv" }).click();
}
