// The list of clusters, the controls that change them, and how they relate to the current ones.

const BRIEF_TRAITS = 2;
const MOST_CROSSED = 20000; // cells; a larger cross-table lists only those that hold rows

function traitList(traits) {
  const item = ([sentence, effect]) => {
    const bar = element("span", { className: "effect", role: "img", title: `effect ${effect}`, ariaLabel: `effect ${effect}` });
    bar.style.setProperty("--size", `${100 * effect}%`);
    return element("li", {}, bar, element("span", {}, sentence));
  };
  return traits.length ? element("ul", { className: "traits" }, ...traits.map(item)) : element("p", { className: "note" }, "No column stands out");
}

function ruleOf({ rule }) {
  if (!rule) return null;
  const [text, precision, recall] = rule;
  const said = ` finds ${percent(recall)} of it, and ${percent(precision)} of what it finds belongs to it.`;
  return element("p", {}, "The rule ", element("code", {}, text), said);
}

function changesTo(one) {
  const refusal = element("span", { id: "refusal", className: "shaky", role: "status" });
  const rename = ({ target }) => {
    refusal.textContent = tryName(one.number, target.value) ? "" : "Another cluster has this name.";
    byId(`name-${one.number}`).textContent = nameOf(one.number);
    drawBesideClusters();
  };
  const others = state.view.clusters.filter((other) => other !== one);
  const options = others.map((other) => new Option(`${other.number} ${other.name}`, other.number));
  const merge = () => show({ cluster: tryMerge(one.number, Number(byId("merge").value)) });
  const confirm = element("button", { id: "confirm", disabled: true, onclick: merge }, "Merge");
  const menu = element("select", { id: "merge", onchange: () => (confirm.disabled = !menu.value) }, new Option("no other", ""), ...options);
  return element(
    "div",
    {},
    element("label", {}, "Name ", element("input", { id: "rename", value: one.name, maxLength: LONGEST_NAME, oninput: rename })),
    refusal,
    element("div", {}, element("label", {}, "Merge with ", menu), confirm),
  );
}

function clusterItem(one) {
  const isChosen = state.cluster === one.number;
  const toggle = () => show({ cluster: isChosen ? null : one.number });
  const properties = { className: "cluster", id: `choose-${one.number}`, ariaPressed: isChosen, onclick: toggle };
  const firmness = one.stability === null ? "" : ` · ${one.firmness} ${one.stability.toFixed(2)}`;
  const sentences = one.isMerged ? sentencesOf(one) : one.sentences;
  return element(
    "li",
    { id: `cluster-${one.number}`, className: isChosen ? "chosen" : "" },
    element("button", properties, chip(one.number), element("span", { id: `name-${one.number}` }, one.name)),
    element(
      "p",
      { className: "facts" },
      `${sizeOf(one.size)} · ${percent(one.size / data.total)}`,
      element("span", { className: one.firmness }, firmness),
      one.known ? ` · commonest label: ${one.known}` : null,
    ),
    ...sentences.map((sentence) => element("p", { className: "figure" }, sentence)),
    one.isMerged
      ? element("p", { className: "note" }, "Merged here. Its traits, rule and stability come when you run the command.")
      : traitList(isChosen ? one.traits : one.traits.slice(0, BRIEF_TRAITS)),
    ...(isChosen ? [ruleOf(one), changesTo(one)] : []),
  );
}

// How far a box must scroll to show an item; the page itself stays where it is.
const hiddenBy = (item, box) => Math.min(item.top - box.top, Math.max(item.bottom - box.bottom, 0));

function drawClusters() {
  const { clusters } = state.view;
  const outside = data.total - sum(clusters.map((one) => one.size));
  byId("clusters-heading").textContent = `${state.view.title}: ${counted(clusters.length, "cluster")}`;
  byId("clusters").replaceChildren(...clusters.map(clusterItem));
  const [list, chosen] = [byId("clusters"), byId(`cluster-${state.cluster}`)];
  if (chosen) list.scrollTop += hiddenBy(chosen.getBoundingClientRect(), list.getBoundingClientRect());
  if (outside > 1e-9 * data.total) list.append(element("li", {}, `In no cluster, and grey on the map: ${sizeOf(outside)}.`));
}

function drawCrossTable() {
  const [current, { found, view }] = [data.views[0], state];
  byId("crossing").hidden = found === current;
  if (found === current) return;
  const shared = new Map(view.clusters.map((one) => [one.number, new Map()]));
  for (const [mine, other, size] of view.shared) {
    const line = shared.get(view.numberOf(mine));
    line?.set(other, (line.get(other) ?? 0) + size);
  }
  const relation = view.relation === "cuts across" ? "cuts across them" : `is ${view.relation}`;
  const likeness = `, and this ${relation}. Their adjusted Rand index is ${view.likeness}, where 1 is the same`;
  byId("cross-heading").textContent = `${view.title} against ${current.title.toLowerCase()}`;
  byId("cross-note").textContent = `Across are the current clusters${view.hasMerges ? "" : likeness}.`;
  const written = (size) => (size === undefined ? "" : significant(size, 3, 1000));
  const isListed = view.clusters.length * current.clusters.length > MOST_CROSSED;
  const cells = (line) =>
    isListed
      ? [[...line].map(([other, size]) => `${written(size)} in ${other < 0 ? "none" : other}`).join("; ")]
      : current.clusters.map((other) => written(line.get(other.number)));
  const headings = isListed ? ["Current clusters"] : current.clusters.map((one) => element("span", { title: one.name }, String(one.number)));
  const line = (one) => [element("span", {}, chip(one.number), one.name), ...cells(shared.get(one.number))];
  fillTable(byId("cross"), [data.weights ? "Weight" : "Rows", ...headings], view.clusters.map(line));
}
