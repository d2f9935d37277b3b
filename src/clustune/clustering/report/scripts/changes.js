// The merges and names tried on the page, and the command that makes them last.
// The command spells out every name that is made here, so `revise` has none to choose.

const LONGEST_NAME = 200;
const STORED = `clustune ${data.state}`;

// For each view, the steps so far: {merge: [a, b]} or {cluster, name}, by the numbers as found.
const steps = storedSteps();
const stepsOf = (view) => (steps[view.id] ??= []);

// A browser may keep nothing for a local file. The page works without.
function storedSteps() {
  try {
    return JSON.parse(localStorage.getItem(STORED)) ?? {};
  } catch {
    return {};
  }
}

function storeSteps() {
  state.view = withChanges(state.found);
  try {
    localStorage.setItem(STORED, JSON.stringify(steps));
  } catch {}
}

const asName = (text, most = LONGEST_NAME) => [...text.replace(/[\s\p{Cc}]+/gu, " ").trim()].slice(0, most).join("").trim();

function merged(pair, others) {
  const sources = pair.toSorted((a, b) => b.size - a.size);
  const given = sources.find((one) => one.isGiven);
  let name = given?.name ?? asName(sources.map((one) => one.name).join(" + "), LONGEST_NAME - 20);
  while (others.some((one) => one.name === name)) name += "+";
  return {
    name,
    isGiven: Boolean(given),
    isMerged: true,
    isNamed: true,
    members: pair.flatMap((one) => one.members).sort((a, b) => a - b),
    places: pair.flatMap((one) => one.places),
    size: sum(pair.map((one) => one.size)),
    typical: sources[0].typical,
    stability: null,
  };
}

function withChanges(found) {
  let clusters = found.clusters.map((one, place) => ({ ...one, members: [one.number], places: [place] }));
  const holding = (number) => clusters.find((one) => one.members.includes(number));
  for (const { merge, cluster, name } of stepsOf(found)) {
    if (merge) {
      const pair = merge.map(holding);
      const others = clusters.filter((one) => !pair.includes(one));
      clusters = [...others, merged(pair, others)].sort((a, b) => a.members[0] - b.members[0]);
    } else Object.assign(holding(cluster), { name, isGiven: true, isNamed: true });
  }
  clusters.forEach((one, place) => {
    const isPlain = !one.isGiven && one.name === `cluster ${one.number}`;
    one.number = found.closesUp ? place : one.members[0];
    if (isPlain) one.name = `cluster ${one.number}`;
  });
  const numbers = new Map(clusters.flatMap((one) => one.members.map((member) => [member, one.number])));
  const numberOf = (number) => numbers.get(number) ?? -1;
  return {
    ...found,
    clusters,
    numberOf,
    byNumber: new Map(clusters.map((one) => [one.number, one])),
    labels: found.labels.map(numberOf),
    hasMerges: clusters.length < found.clusters.length,
  };
}

// Gives the merged cluster's number.
function tryMerge(...numbers) {
  const merge = numbers.map((number) => clusterOf(number).members[0]);
  stepsOf(state.found).push({ merge });
  storeSteps();
  return state.view.numberOf(merge[0]);
}

// Says whether the name was free. All the keys of one name make one step.
function tryName(number, typed) {
  const [own, cluster, name] = [stepsOf(state.found), clusterOf(number).members[0], asName(typed)];
  if (own.at(-1)?.cluster === cluster) undo();
  const bearer = state.view.clusters.find((one) => one.name === name);
  if (name && !bearer) own.push({ cluster, name });
  storeSteps();
  return !bearer || bearer.number === number;
}

function undo() {
  stepsOf(state.found).pop();
  storeSteps();
}

const forShell = (text) => `'${text.replaceAll("'", "'\\''")}'`;

function drawCommand() {
  const { clusters, option } = state.view;
  const merges = clusters.filter((one) => one.isMerged).map((one) => `--merge ${one.members}`);
  const names = clusters.filter((one) => one.isNamed).map((one) => `--rename ${forShell(`${one.members[0]}=${one.name}`)}`);
  const options = [option, ...merges, ...names].filter(Boolean);
  byId("command").textContent = [data.revise, ...options, ...(options.length ? ["--state", data.state] : [])].join(" ");
  byId("copy").disabled = !options.length;
  byId("unsaved").hidden = !names.length;
  byId("copied").textContent = "";
}

function copyCommand() {
  getSelection().selectAllChildren(byId("command"));
  const say = (words) => () => (byId("copied").textContent = words);
  navigator.clipboard.writeText(byId("command").textContent).then(say("Copied."), say("It is selected: copy it with the keyboard."));
}
