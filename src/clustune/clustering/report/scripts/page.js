// The controls, and the drawing of whatever they choose.

function drawBesideClusters() {
  for (const draw of [drawMatches, drawFound, drawMap, tellMap, drawSheet, drawColumn, drawCrossTable, drawRows, drawCommand]) draw();
}

function draw() {
  const focused = document.activeElement.id;
  byId("headline").textContent = `${counted(state.view.clusters.length, "cluster")} in ${counted(data.rows, "row")}`;
  byId("explained").textContent = explained();
  byId("made").textContent = state.view.made;
  byId("alarms").replaceChildren(...state.view.alarms.map((text) => element("p", { className: "alarm" }, text)));
  byId("view").replaceChildren(...data.views.map(viewOption));
  byId("view").value = state.view.id;
  byId("column").value = data.columns.indexOf(state.column);
  drawClusters();
  drawBesideClusters();
  byId(focused)?.focus({ preventScroll: true }); // Drawing may have replaced it.
}

function show(changes) {
  Object.assign(state, changes);
  state.view = withChanges(state.found);
  writeAddress();
  draw();
}

function viewOption(view, place) {
  const size = view.clusters.length - stepsOf(view).filter((step) => step.merge).length;
  const remark = stepsOf(view).length ? ", changed here" : place ? `, ${view.relation}` : "";
  return new Option(`${view.title}: ${counted(size, "cluster")}${remark}`, view.id);
}

function columnOption(column, place) {
  return new Option(column.name + { outcome: " (the outcome)", described: " (not clustered on)", clustered: "" }[column.role], place);
}

function search({ target }) {
  state.search = target.value;
  const rows = rowsWithId();
  show({ row: rows.length === 1 ? rows[0] : null });
}

byId("column").append(new Option("None: colour by cluster", -1), ...data.columns.map(columnOption));
byId("view").onchange = ({ target }) => show({ found: data.views[target.selectedIndex], cluster: null, zoom: null });
byId("column").onchange = ({ target }) => show({ column: data.columns[target.value] ?? null });
byId("search").oninput = search;
byId("search").onkeydown = ({ key }) => key === "Enter" && rowsWithId().length ? openRow(rowsWithId()[0]) : undefined;
byId("close-row").onclick = () => {
  show({ row: null });
  byId("search").focus();
};
for (const link of document.querySelectorAll("a[href^='#']"))
  link.onclick = (event) => {
    event.preventDefault(); // The address keeps the view.
    byId(link.hash.slice(1)).focus();
  };
byId("download").onclick = downloadRows;
byId("copy").onclick = copyCommand;
byId("undo").onclick = () => {
  undo();
  show({ cluster: null });
};
byId("print").onclick = () => print();
addEventListener("beforeprint", fitSheet);
addEventListener("popstate", () => {
  readAddress();
  draw();
});

readAddress();
draw();
listenToMap();
