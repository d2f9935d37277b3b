// Means and shares from sums, which add up in a merge, and the shaded table of them.
// The formulas are those of core/weights.py and clustering/outcomes.py.

const Z = 1.959963985;
const MOST_CLASSES = 6; // of the outcome, in a table or a list
const PAPER = { landscape: [970, 700], portrait: [710, 970] }; // in pixels: what A4 and Letter both hold
const LONG_TABLE = 12; // clusters; more are printed in tighter lines
const SMALLEST_PRINT = 0.45; // Many clusters take more sheets rather than smaller letters.

const figuresOf = (role) => state.view.figures.filter((figure) => figure.role === role);
const leadingFigures = () => [...figuresOf("outcome").slice(0, MOST_CLASSES), ...figuresOf("described")];

// Of w, w², wy and wy². With no cluster, over all rows.
function sumsOf(figure, cluster) {
  return cluster ? [0, 1, 2, 3].map((at) => sum(cluster.places.map((place) => figure.sums[place][at]))) : figure.sums.at(-1);
}

// Student's 97.5% point, by Cornish and Fisher's series, with a last term fitted to few rows.
function student(freedom) {
  const terms = [Z, 2.372272, 2.822499, 2.55585, 1.589534];
  return freedom > 0.999 ? sum(terms.map((term, power) => term / freedom ** power)) + 1.406 / freedom ** 5.4 : NaN;
}

function estimate(figure, cluster) {
  const [weight, squared, total, squares] = sumsOf(figure, cluster);
  const [mean, rows] = [total / weight, weight ** 2 / squared];
  const variance = Math.max(squares / weight - mean ** 2, 0);
  const pull = figure.unit === "share" ? Z ** 2 / rows : 0;
  const centre = (mean + pull / 2) / (1 + pull);
  const reach = pull ? Math.sqrt(pull * variance + pull ** 2 / 4) / (1 + pull) : student(rows - 1) * Math.sqrt(variance / (rows - 1));
  return { mean, low: centre - reach, high: centre + reach, spread: Math.sqrt(variance) };
}

function write({ unit }, value) {
  if (unit === "share" || Number.isNaN(value)) return exactPercent(value);
  if (unit === "date") return new Date(value * 864e5).toISOString().slice(0, 10);
  return `${value < 0 ? "-" : ""}${unit[0]}${significant(Math.abs(value))}${unit[1]}`;
}

function intervalOf(figure, { low, high }) {
  return !(low < high) || figure.unit === "date" ? "" : `${write(figure, low)} to ${write(figure, high)}`;
}

function sentencesOf(cluster) {
  return leadingFigures().map((figure) => {
    const own = estimate(figure, cluster);
    const beside = [intervalOf(figure, own), `all rows ${write(figure, estimate(figure).mean)}`].filter(Boolean);
    return `${figure.unit === "share" ? "" : "mean "}${figure.heading} ${write(figure, own.mean)} (${beside.join("; ")})`;
  });
}

function explained() {
  const figures = figuresOf("outcome");
  if (!figures.length) return "";
  const clusters = state.view.clusters.filter((one) => sumsOf(figures[0], one)[0] > 0);
  const scatter = (cluster) => sum(figures.map((figure) => sumsOf(figure, cluster)).map(([weight, , total, squares]) => squares - total ** 2 / weight));
  const [weight, squared] = sumsOf(figures[0]);
  const rows = weight ** 2 / squared;
  const share = 1 - ((sum(clusters.map(scatter)) / scatter()) * (rows - 1)) / Math.max(rows - clusters.length, 1);
  return `They explain ${Math.round(100 * Math.max(share, 0))}% of the variance of ${data.outcome}.`;
}

// The shade is full at one standard deviation from all rows.
function shadedCell(figure, cluster) {
  const [own, usual] = [estimate(figure, cluster), estimate(figure)];
  const gap = (own.mean - usual.mean) / usual.spread || 0;
  const interval = figure.role === "clustered" ? null : element("small", {}, intervalOf(figure, own));
  const cell = element("td", { className: figure.role }, write(figure, own.mean), interval);
  cell.style.background = `rgb(${gap > 0 ? "60 150 220" : "240 150 40"} / ${0.7 * Math.min(Math.abs(gap), 1)})`;
  return cell;
}

function drawSheet() {
  const { clusters, title, alarms } = state.view;
  const figures = [...leadingFigures(), ...figuresOf("clustered")];
  // A long heading may break between its words, however they are joined.
  const breakable = (text) => text.split(/(?<=[_/.])|(?<=[a-z])(?=[A-Z])/).flatMap((word) => [word, element("wbr")]);
  const headings = ["Cluster", data.weights ? "Weight" : "Rows", ...figures.map((figure) => figure.heading)];
  const line = (cluster) => {
    const size = cluster?.size ?? data.total;
    return element(
      "tr",
      { className: cluster ? "" : "all" },
      element("th", { scope: "row" }, ...(cluster ? [chip(cluster.number), cluster.name] : ["All rows"])),
      element("td", {}, significant(size, 3, 1000), element("small", {}, percent(size / data.total))),
      ...figures.map((figure) => shadedCell(figure, cluster)),
    );
  };
  byId("shaded").classList.toggle("long", clusters.length > LONG_TABLE);
  byId("shaded").replaceChildren(
    element("thead", {}, element("tr", {}, ...headings.map((heading) => element("th", { scope: "col" }, ...breakable(heading))))),
    element("tbody", {}, ...[...clusters, null].map(line)),
  );
  const changed = stepsOf(state.found).length ? ", with changes made on the page" : "";
  byId("sheet-facts").textContent = [`${byId("headline").textContent} (${title.toLowerCase()}${changed}).`, explained(), ...alarms].join(" ");
}

// Turns the paper and shrinks the table, so that one sheet holds it.
function fitSheet() {
  const sheet = byId("sheet");
  sheet.classList.add("printed");
  const fit = (turn) => Math.min(PAPER[turn][0] / sheet.scrollWidth, Math.max(PAPER[turn][1] / (1.05 * sheet.scrollHeight), SMALLEST_PRINT));
  const turn = fit("portrait") > fit("landscape") || fit("landscape") === SMALLEST_PRINT ? "portrait" : "landscape";
  byId("paper").textContent = `@page { size: ${turn}; margin: 10mm; } @media print { #sheet { zoom: ${fit(turn)}; } }`;
  addEventListener("afterprint", () => sheet.classList.remove("printed"), { once: true });
}
