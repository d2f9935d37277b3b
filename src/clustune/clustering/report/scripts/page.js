// The controls, and the drawing of whatever they choose.

function drawBesideClusters() {
  for (const draw of [drawMatches, drawFound, drawMap, tellMap, drawColumn, drawCrossTable, drawRows, drawCommand]) draw();
}

function draw() {
  const focused = document.activeElement.id;
  byId("headline").textContent = state.view.headline;
  byId("made").textContent = state.view.made;
  byId("alarms").replaceChildren(...state.view.alarms.map((text) => element("p", { className: "alarm" }, text)));
  byId("view").value = state.view.id;
  byId("column").value = data.columns.indexOf(state.column);
  drawClusters();
  drawBesideClusters();
  byId(focused)?.focus({ preventScroll: true }); // Drawing may have replaced it.
}

function show(changes) {
  Object.assign(state, changes);
  writeAddress();
  draw();
}

function viewOption(view, place) {
  const relation = place ? `, ${view.relation}` : "";
  return new Option(`${view.title}: ${view.clusters.length} clusters${relation}`, view.id);
}

function columnOption(column, place) {
  return new Option(column.name + (column.described ? " (not clustered on)" : ""), place);
}

function search({ target }) {
  state.search = target.value;
  const rows = matchingRows();
  show({ row: rows.length === 1 ? rows[0] : null });
}

byId("view").append(...data.views.map(viewOption));
byId("column").append(new Option("None: colour by cluster", -1), ...data.columns.map(columnOption));
byId("view").onchange = ({ target }) => show({ view: data.views[target.selectedIndex], cluster: null, zoom: null });
byId("column").onchange = ({ target }) => show({ column: data.columns[target.value] ?? null });
byId("search").oninput = search;
byId("search").onkeydown = ({ key }) => key === "Enter" && state.search && matchingRows().length ? openRow(matchingRows()[0]) : undefined;
byId("close-row").onclick = () => {
  show({ row: null });
  byId("search").focus();
};
byId("to-holds").onclick = (event) => {
  event.preventDefault(); // The address keeps the view.
  byId("holds").focus();
};
byId("download").onclick = downloadRows;
byId("copy").onclick = copyCommand;
byId("undo").onclick = () => {
  for (const changes of Object.values(tried())) changes.clear();
  draw();
};
addEventListener("popstate", () => {
  readAddress();
  draw();
});

readAddress();
draw();
listenToMap();
