const data = JSON.parse(document.getElementById("data").textContent);
const map = document.getElementById("map");

function add(parent, tag, attributes, text = "") {
  const element = document.createElementNS(map.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];

function draw({ view, labels }) {
  const xs = data.maps[view][0].map((x) => 20 + 560 * x);
  const ys = data.maps[view][1].map((y) => 580 - 560 * y);
  const radius = Math.max(2.5, Math.min(7, 110 / Math.sqrt(labels.length)));
  map.replaceChildren();
  labels.forEach((label, i) => {
    const fill = label < 0 ? "#bbb" : data.colors[label % data.colors.length];
    const place = { cx: xs[i], cy: ys[i], r: radius, "data-cluster": label };
    add(add(map, "circle", { ...place, fill, "fill-opacity": 0.7 }), "title", {}, data.names[i]);
  });
  for (const label of new Set(labels.filter((label) => label >= 0))) {
    // On the dot nearest to its middle, which may itself lie in another cluster.
    const rows = [...labels.keys()].filter((i) => labels[i] === label);
    const [x, y] = [xs, ys].map((values) => median(rows.map((i) => values[i])));
    const gap = (i) => Math.hypot(xs[i] - x, ys[i] - y);
    const nearest = rows.reduce((best, i) => (gap(i) < gap(best) ? i : best));
    add(map, "text", { x: xs[nearest], y: ys[nearest] }, label);
  }
}

function show(number) {
  for (const part of document.querySelectorAll("[data-clustering]"))
    part.hidden = Number(part.dataset.clustering) !== number;
  document.querySelectorAll("#alternatives tr:has(td)").forEach((row, place) => {
    row.classList.toggle("current", place === number);
  });
  draw(data.clusterings[number]);
}

function highlight(cluster) {
  for (const dot of map.querySelectorAll("circle"))
    dot.style.opacity = cluster === undefined || dot.dataset.cluster === cluster ? 1 : 0.1;
}

for (const button of document.querySelectorAll("[data-show]"))
  button.onclick = () => {
    show(Number(button.dataset.show));
    window.scrollTo(0, 0);
  };
for (const row of document.querySelectorAll("tr[data-cluster]")) {
  row.onmouseenter = () => highlight(row.dataset.cluster);
  row.onmouseleave = () => highlight();
}
show(0);
