// The list of clusters, the changes tried on them, and how they relate to the current ones.

const BRIEF_TRAITS = 2;
const MOST_CROSSED = 40; // columns of the cross-table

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

function changesTo({ number, name }) {
  const rename = ({ target }) => {
    const typed = target.value.trim();
    if (typed && typed !== name) tried().names.set(number, typed);
    else tried().names.delete(number);
    byId(`name-${number}`).textContent = nameOf(number);
    drawBesideClusters();
  };
  const merge = ({ target }) => {
    const homes = [number, Number(target.value)].map(mergedInto);
    const joined = state.view.clusters.filter((one) => homes.includes(mergedInto(one.number)));
    for (const one of joined) tried().into.set(one.number, Math.min(...homes));
    show({});
  };
  const others = state.view.clusters.filter((one) => mergedInto(one.number) !== mergedInto(number));
  const options = others.map((one) => new Option(`${one.number} ${nameOf(one.number)}`, one.number));
  return element(
    "div",
    {},
    element("label", {}, "Name ", element("input", { id: "rename", value: nameOf(number), maxLength: 200, oninput: rename })),
    element("label", {}, "Merge with ", element("select", { id: "merge", onchange: merge }, new Option("no other", ""), ...options)),
  );
}

function clusterItem(one) {
  const isChosen = state.cluster === one.number;
  const toggle = () => show({ cluster: isChosen ? null : one.number });
  const properties = { className: "cluster", id: `choose-${one.number}`, ariaPressed: isChosen, onclick: toggle };
  const firmness = one.stability === null ? "" : ` · ${one.firmness} ${one.stability.toFixed(2)}`;
  const merged = mergedInto(one.number) === one.number ? "" : ` · merged into ${mergedInto(one.number)}`;
  return element(
    "li",
    { id: `cluster-${one.number}`, className: isChosen ? "chosen" : "" },
    element("button", properties, chip(one.number), element("span", { id: `name-${one.number}` }, nameOf(one.number))),
    element(
      "p",
      { className: "facts" },
      `${count(one.size)} rows · ${percent(one.size / data.total)}`,
      element("span", { className: one.firmness }, firmness),
      one.known ? ` · commonest label: ${one.known}` : null,
      merged,
    ),
    one.figures.length ? element("p", { className: "figure" }, one.figures.join(" · ")) : null,
    traitList(isChosen ? one.traits : one.traits.slice(0, BRIEF_TRAITS)),
    ...(isChosen ? [ruleOf(one), changesTo(one)] : []),
  );
}

// How far a box must scroll to show an item; the page itself stays where it is.
const hiddenBy = (item, box) => Math.min(item.top - box.top, Math.max(item.bottom - box.bottom, 0));

function drawClusters() {
  const { clusters } = state.view;
  const outside = data.total - clusters.reduce((sum, one) => sum + one.size, 0);
  byId("clusters-heading").textContent = `${state.view.title}: ${clusters.length} cluster${clusters.length === 1 ? "" : "s"}`;
  byId("clusters").replaceChildren(...clusters.map(clusterItem));
  const [list, chosen] = [byId("clusters"), byId(`cluster-${state.cluster}`)];
  if (chosen) list.scrollTop += hiddenBy(chosen.getBoundingClientRect(), list.getBoundingClientRect());
  if (outside) byId("clusters").append(element("li", {}, `${count(outside)} rows are in no cluster, and grey on the map.`));
}

function drawCrossTable() {
  const [current, { view }] = [data.views[0], state];
  byId("crossing").hidden = view === current;
  if (view === current) return;
  const theirs = current.clusters.slice(0, MOST_CROSSED);
  const shared = new Map(view.shared.map(([mine, other, rows]) => [`${mine} ${other}`, rows]));
  const relation = view.relation === "cuts across" ? "cuts across them" : `is ${view.relation}`;
  const some = theirs.length < current.clusters.length ? ` The first ${MOST_CROSSED} are shown.` : "";
  byId("cross-heading").textContent = `${view.title} against ${current.title.toLowerCase()}`;
  byId("cross-note").textContent =
    `Across are the current clusters, and this ${relation}. Their adjusted Rand index is ${view.likeness}, where 1 is the same.${some}`;
  const cells = (one) => theirs.map((other) => count(shared.get(`${one.number} ${other.number}`) ?? ""));
  const headings = ["Rows", ...theirs.map((one) => element("span", { title: one.name }, String(one.number)))];
  fillTable(byId("cross"), headings, view.clusters.map((one) => [element("span", {}, chip(one.number), nameOf(one.number)), ...cells(one)]));
}

const forShell = (text) => `'${text.replaceAll("'", "'\\''")}'`;

function drawCommand() {
  const { names, into } = tried();
  const members = (home) => [...into.keys()].filter((number) => into.get(number) === home).sort((a, b) => a - b);
  const merges = [...new Set(into.values())].map((home) => `--merge ${members(home)}`);
  const oneEach = new Map([...names].map(([number, name]) => [mergedInto(number), name]));
  const renames = [...oneEach].map(([number, name]) => `--rename ${forShell(`${number}=${name}`)}`);
  const options = [state.view.option, ...merges, ...renames].filter(Boolean);
  byId("command").textContent = [data.revise, ...options].join(" ");
  byId("copy").disabled = !options.length;
  byId("undo").disabled = !merges.length && !renames.length;
  byId("copied").textContent = "";
}

function copyCommand() {
  getSelection().selectAllChildren(byId("command"));
  const say = (words) => () => (byId("copied").textContent = words);
  navigator.clipboard.writeText(byId("command").textContent).then(say("Copied."), say("It is selected: copy it with the keyboard."));
}
