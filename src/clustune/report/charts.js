// Charts that a finger scrolls past, and whose values a keyboard reaches.
const MOST_TICKS = 6;
const LONGEST_NAME = 15;
const UNSURE = "A dotted line is unsure: there are too few trials or Bayesian seeds to draw a band around it.";

const make = (tag, text = "", more = {}) => Object.assign(document.createElement(tag), { textContent: text, ...more });
// Plotly reads tags in its labels.
const asText = (text) => String(text).replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
const plain = (value) => (typeof value === "number" ? value.toLocaleString("en", { maximumSignificantDigits: 6 }) : String(value));
// A chart cuts off a tooltip or a label that is wider than itself.
function shortened(name) {
  const letters = [...name];
  const kept = Math.floor((innerWidth > 700 ? 4 : 1) * LONGEST_NAME / 2);
  return letters.length > 2 * kept + 1 ? `${letters.slice(0, kept).join("")}…${letters.slice(-kept).join("")}` : name;
}
const score = (value) => value?.toFixed(3) ?? "none";

function tableRows(header, rows) {
  return [header, ...rows].map((cells, place) => {
    const row = make("tr");
    row.append(...cells.map((text) => make(place ? "td" : "th", text)));
    return row;
  });
}

function valuesTable(title, header, rows) {
  const details = make("details");
  const scroller = make("div", "", { className: "scroll", tabIndex: 0, role: "region", ariaLabel: title });
  scroller.appendChild(make("table")).append(...tableRows(header, rows));
  details.append(make("summary", `Values: ${title}`), scroller);
  return details;
}

// Plotly's own ticks on a log axis leave out the zeros: 1, 2, 5, 10, 2, 5, 100.
function logTicks(low, high) {
  const powers = [];
  for (let power = Math.floor(Math.log10(low)); power <= Math.log10(high); power++) powers.push(power);
  const within = (digits) =>
    powers.flatMap((power) => digits.map((digit) => Number(`${digit}e${power}`))).filter((tick) => low <= tick && tick <= high);
  const fine = within([1, 2, 5]);
  if (fine.length < 2) return [low, high].map((end) => Number(end.toPrecision(3)));
  if (fine.length <= MOST_TICKS) return fine;
  const decades = within([1]);
  const stride = Math.ceil(decades.length / MOST_TICKS);
  return decades.filter((_, place) => place % stride === 0);
}

function wholeStep(span) {
  const least = Math.max(span / MOST_TICKS, 1);
  const power = 10 ** Math.floor(Math.log10(least));
  return [1, 2, 5, 10].map((digit) => digit * power).find((step) => step >= least);
}

function axis(title, type, values = []) {
  const look = { title: { text: asText(title) }, type, automargin: true, fixedrange: true, exponentformat: "none" };
  if (type === "category" || !values.length) return look;
  const low = values.reduce((a, b) => Math.min(a, b));
  const high = values.reduce((a, b) => Math.max(a, b));
  if (type === "log") {
    const tickvals = logTicks(low, high);
    return { ...look, tickvals, ticktext: tickvals.map(plain), hoverformat: ",~r" };
  }
  return values.every(Number.isInteger) ? { ...look, tick0: 0, dtick: wholeStep(high - low) } : look;
}

function clear(holder) {
  holder.querySelectorAll(".js-plotly-plot").forEach((chart) => Plotly.purge(chart));
  holder.replaceChildren();
}

// No drag zooms, so a swipe scrolls the page. Legends stand below, where they take no width.
function plot(holder, traces, layout) {
  const chart = holder.appendChild(make("div"));
  const frame = { height: 400, margin: { t: 20, r: 15, b: 50, l: 50 }, font: { family: "system-ui, sans-serif" } };
  Plotly.newPlot(chart, traces, { ...frame, dragmode: false, showlegend: false, ...layout }, { responsive: true, displayModeBar: false });
  return chart;
}

function line(name, style, x, y) {
  const look = { color: style.color, dash: style.dashed ? "dash" : "solid" };
  return { x, y, name: asText(name), legendgroup: name, mode: x.length > 1 ? "lines" : "markers", line: look, yhoverformat: ".3f" };
}

function band(trace, low, high, opacity = 0.12) {
  const outline = { x: [...trace.x, ...trace.x.toReversed()], y: [...high, ...low.toReversed()] };
  const look = { fill: "toself", fillcolor: trace.line.color, opacity, mode: "none" };
  return { ...outline, ...look, legendgroup: trace.legendgroup, hoverinfo: "skip" };
}

// A curve is { name, style, x, y, low, high, banded }. Its band reaches `banded` points at most.
const hasBand = ({ low, high }, i) => low[i] !== null && high[i] !== null;

function surePoints({ y, low, high, banded = Infinity }) {
  const unknown = y.findIndex((_, i) => !hasBand({ low, high }, i));
  if (unknown >= 0) return Math.min(unknown, banded);
  const exact = low.every((edge, i) => edge === high[i]);
  return exact ? y.length : Math.min(y.length, banded);
}

function interval({ low, high }, i) {
  if (!hasBand({ low, high }, i)) return "unknown";
  return low[i] === high[i] ? "exact" : `${score(low[i])} to ${score(high[i])}`;
}

function curveTraces(curve, bandOpacity, bands) {
  const { name, style, x, y, low, high } = curve;
  const sure = surePoints(curve);
  const ends = (i) => (bands === "none" ? "" : ` (${hasBand(curve, i) ? interval(curve, i) : "no interval"})`);
  const text = y.map((value, i) => `${asText(shortened(name))}: ${score(value)}${ends(i)}`);
  const whole = { ...line(name, style, x, y), text, hovertemplate: "%{text}<extra></extra>" };
  if (bands === "none") return [whole];
  const start = { ...line(name, style, x.slice(0, sure), y.slice(0, sure)), hoverinfo: "skip" };
  const shade = band(start, low.slice(0, sure), high.slice(0, sure), bandOpacity);
  if (sure === y.length) return [whole, shade];
  const dotted = { ...whole.line, dash: style.dashed ? "dashdot" : "dot", width: 1.5 };
  return [{ ...whole, line: dotted }, start, shade];
}

function legendEntry(chart, { name, style }) {
  const box = make("input", "", { type: "checkbox", checked: true, autocomplete: "off" });
  const places = chart.data.flatMap((trace, place) => (trace.legendgroup === name ? [place] : []));
  box.addEventListener("change", () => Plotly.restyle(chart, { visible: box.checked }, places));
  const swatch = make("span", "", { className: "swatch" });
  Object.assign(swatch.style, { borderTopColor: style.color, borderTopStyle: style.dashed ? "dashed" : "solid" });
  const entry = make("label");
  entry.append(box, swatch, name);
  return entry;
}

function plotCurves(holder, curves, { bands, title, xTitle = "Tries", xType = "linear" }) {
  clear(holder);
  if (!curves.length) return holder.append(make("p", "There are no such results for this dataset."));
  // Many bands on top of each other would hide the curves.
  const bandOpacity = Math.min(0.12, 0.45 / curves.length);
  const traces = curves.flatMap((curve) => curveTraces(curve, bandOpacity, bands));
  const xaxis = axis(xTitle, xType, curves.flatMap((curve) => curve.x));
  const chart = plot(holder, traces, { xaxis, yaxis: axis(title), hovermode: "x unified" });
  const legend = holder.appendChild(make("div", "", { className: "legend", role: "group", ariaLabel: "Curves to show" }));
  legend.append(...curves.map((curve) => legendEntry(chart, curve)));
  if (bands !== "none" && curves.some((curve) => surePoints(curve) < curve.y.length)) holder.append(make("p", UNSURE, { className: "note" }));
  const rows = curves.flatMap((curve) => curve.x.map((x, i) => [curve.name, plain(x), score(curve.y[i]), interval(curve, i)]));
  const header = ["Curve", xTitle, title, ...(bands === "none" ? [] : ["95% interval"])];
  holder.append(valuesTable(`${title} by ${xTitle.toLowerCase()}`, header, rows.map((row) => row.slice(0, header.length))));
}
