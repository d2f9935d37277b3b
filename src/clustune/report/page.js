// Draws one dataset and method at a time, so the page stays quick however many there are.
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const SEARCHES = {
  random: "random",
  bayes_total: "Bayesian, counting every try",
  bayes: "Bayesian, guided tries only",
  portfolio: "portfolio",
};
const MOST_SHARES = 8;
const MOST_EFFECTS = 4;

// What the reader chose, by menu. It is kept in the tab's history, so Back and Reload restore it.
const chosen = { ...history.state };

const own = (object, key) => (object && Object.hasOwn(object, key) ? object[key] : undefined);
const shown = (menu) => byId(menu).selectedOptions[0].textContent;
const ofDataset = (part) => own(data[part], shown("dataset"));
const ofMethod = (part) => own(ofDataset(part), byId("method").value);
const triesOf = (values) => values.map((_, i) => i + 1);
const noResult = () => `There is no result of ${shown("method")} on ${shown("dataset")}.`;

function showCurves() {
  const search = byId("search").value;
  const banded = search === "random" ? data.banded : undefined;
  const curves = data.methods.flatMap((style) => {
    const curve = own(ofDataset("curves"), style.label)?.[search];
    return curve ? [{ ...curve, name: style.label, style, x: triesOf(curve.eom), y: curve.eom, banded }] : [];
  });
  plotCurves(byId("curves"), curves, { bands: data.bands, title: `Expected best ${data.metric}` });
  byId("gold").hidden = !curves.some((curve) => curve.style.dashed);
}

function showCosts() {
  const elsewhere = ofDataset("elsewhere") ?? [];
  byId("elsewhere").hidden = !elsewhere.length;
  const curves = data.methods.flatMap((style) => {
    const curve = own(ofDataset("costs"), style.label);
    const name = elsewhere.includes(style.label) ? `${style.label} †` : style.label;
    return curve ? [{ ...curve, name, style, x: curve.seconds, y: curve.eom }] : [];
  });
  plotCurves(byId("costs"), curves, { bands: data.bands, title: `Expected best ${data.metric}`, xTitle: "Seconds", xType: "log" });
}

function showSelection() {
  const holder = byId("selection");
  const picks = ofMethod("selection");
  if (!picks) {
    clear(holder);
    holder.append(make("p", ofMethod("curves") ? "This needs labels, a metric that uses them, and kept partitions." : noResult()));
    return;
  }
  const curves = Object.entries(data.selectors).flatMap(([name, style], place) => {
    // The first selector sees all the labels, so its curve is the expected best.
    const curve = place === 0 ? ofMethod("curves").random : own(picks, name);
    if (!curve) return [];
    const y = curve.expected ?? curve.eom;
    return [{ ...curve, name, style, x: triesOf(y), y, banded: data.banded }];
  });
  plotCurves(holder, curves, { bands: data.bands, title: `${data.metric} of the pick` });
}

const knobTicks = (knob) => (knob.scale === "category" ? knob.values.map(asText) : knob.values);
const knobAxis = (knob) => axis(knob.name, knob.scale, knob.values);

function addCell(traces, layout, values) {
  const cell = byId("importance").appendChild(make("div"));
  plot(cell, traces, { height: 280, ...layout });
  cell.append(values);
}

function addShares({ parameters, share }, style) {
  const order = share.map((_, i) => i).sort((a, b) => share[b] - share[a]);
  const top = order.slice(0, MOST_SHARES).reverse();
  const bars = { x: top.map((i) => share[i]), y: top.map((i) => asText(parameters[i])), marker: { color: style.color } };
  const layout = { xaxis: { ...axis("Share"), tickformat: ".0%", hoverformat: ".1%", nticks: 3, tickangle: 0 }, yaxis: axis("", "category") };
  const rows = order.map((i) => [parameters[i], `${(100 * share[i]).toFixed(1)}%`]);
  addCell([{ type: "bar", orientation: "h", ...bars }], layout, valuesTable("Share of each knob", ["Knob", "Share"], rows));
}

function addEffect(effect, style) {
  const trace = line(effect.name, style, knobTicks(effect), effect.mean);
  const edge = (sign) => effect.mean.map((mean, i) => mean + sign * effect.spread[i]);
  const banded = data.bands !== "none";
  const points = { ...trace, mode: "markers", marker: { color: style.color }, error_y: { array: effect.spread, visible: banded }, hovertemplate: "%{x}: %{y:.3f}<extra></extra>" };
  const traces = effect.scale === "category" ? [points] : [trace, ...(banded ? [band(trace, edge(-1), edge(1))] : [])];
  const rows = effect.values.map((value, i) => [plain(value), score(effect.mean[i]), score(effect.spread[i])]);
  const values = valuesTable(`${data.metric} by ${effect.name}`, [effect.name, data.metric, "Standard deviation"], rows);
  addCell(traces, { xaxis: knobAxis(effect), yaxis: axis(data.metric) }, values);
}

function addPair({ x, y, mean }) {
  const heat = { type: "heatmap", x: knobTicks(x), y: knobTicks(y), z: mean, zhoverformat: ".3f", colorscale: "Viridis", colorbar: { thickness: 10 } };
  const header = [`${y.name} (rows) and ${x.name} (columns)`, ...x.values.map(plain)];
  const rows = y.values.map((value, i) => [plain(value), ...mean[i].map(score)]);
  addCell([heat], { xaxis: knobAxis(x), yaxis: knobAxis(y) }, valuesTable(`${data.metric} by ${x.name} and ${y.name}`, header, rows));
}

function showImportance() {
  clear(byId("importance"));
  const marginals = ofMethod("marginals");
  if (!marginals) {
    byId("importance").append(make("p", ofMethod("curves") ? "No knob matters, since every try has the same score." : noResult()));
    return;
  }
  const style = data.methods.find((method) => method.label === byId("method").value);
  addShares(ofMethod("importance"), style);
  for (const effect of marginals.main.slice(0, MOST_EFFECTS)) addEffect(effect, style);
  if (marginals.pair) addPair(marginals.pair);
}

function showBestTry() {
  const bestTries = ofDataset("verdicts")?.bestTries;
  const best = own(bestTries, byId("method").value);
  Object.assign(byId("best-try"), { textContent: best?.line ?? noResult(), hidden: !bestTries });
  Object.assign(byId("snippet"), { textContent: best?.code ?? "", hidden: !best });
}

function showMethod() {
  for (const span of document.querySelectorAll(".method")) span.textContent = shown("method");
  for (const cell of byId("scores").querySelectorAll("[data-method]")) cell.classList.toggle("chosen", cell.dataset.method === shown("method"));
  showBestTry();
  showSelection();
  showImportance();
}

function showTuning({ columns, rows }) {
  byId("tuning").replaceChildren(...tableRows(["Method", ...columns.map((column) => column.heading)], rows));
  byId("meanings").replaceChildren(...columns.flatMap((column) => [make("dt", column.heading), make("dd", column.meaning)]));
}

function showDataset() {
  const verdict = ofDataset("verdicts") ?? { lines: ["There are no results for this dataset."], tuning: { columns: [], rows: [] } };
  byId("verdict").replaceChildren(make("h2", `The verdict on ${shown("dataset")}`), ...verdict.lines.map((text) => make("p", text)));
  byId("notes").replaceChildren(...(ofDataset("notes") ?? []).map((text) => make("li", text)));
  // Until the reader chooses a method, the menu follows each dataset's winner.
  if (!chosen.method && verdict.method) byId("method").value = verdict.method;
  showTuning(verdict.tuning);
  showCurves();
  showCosts();
  showMethod();
}

function offer(id, options, show) {
  const menu = byId(id);
  menu.append(...options.map(([value, text]) => new Option(text, value)));
  // The study may have run again since, without what was chosen.
  if (options.some(([value]) => value === chosen[id])) menu.value = chosen[id];
  else delete chosen[id];
  menu.addEventListener("change", () => {
    chosen[id] = menu.value;
    history.replaceState(chosen, "");
    show();
  });
}

offer("dataset", data.datasets, showDataset);
offer("method", data.methods.map((style) => [style.label, style.label]), showMethod);
offer("search", Object.entries(SEARCHES).filter(([name]) => data.searches.includes(name)), showCurves);
showDataset();
