// One variable between its parents and its children, drawn from copies of the network's own marks.

const svgElement = (name, attributes = {}) => set(document.createElementNS("http://www.w3.org/2000/svg", name), attributes);

// Gives the drawing, centred on x = 0, and its size. `nodes` are the network's, in order.
function drawNeighbourhood(nodes, chosen, links) {
  const [ROW, REACH] = [32, 100];
  const group = svgElement("g", { class: "neighbourhood" });
  const box = (id) => {
    const [x, y, width, height] = ["x", "y", "width", "height"].map((name) => Number(nodes[id].querySelector("rect").getAttribute(name)));
    return { x: x + width / 2, y: y + height / 2, half: width / 2, height };
  };
  const copy = (element, transform = null) => group.appendChild(set(element.cloneNode(true), { transform }));
  const moved = (id, x, y) => `translate(${x - box(id).x} ${y - box(id).y})`;

  const loops = links.filter(({ dataset }) => dataset.from === dataset.to);
  const sides = [["to", "from", -1], ["from", "to", 1]].map(([own, other, way]) => ({
    way,
    other,
    links: links.filter(({ dataset }) => dataset[own] === chosen && dataset[other] !== chosen),
  }));
  const rows = Math.max(1, ...sides.map(({ links }) => links.length));
  const [height, centre] = [(rows + 1 + loops.length) * ROW, box(chosen)];
  // The variable grows as tall as its neighbours, and as its loop needs, so that links run straight.
  const growth = (rows - 1 + loops.length) * ROW;
  let half = centre.half + REACH;

  for (const { way, other, links } of sides) {
    links.forEach((link, row) => {
      const [id, y] = [link.dataset[other], height / 2 + (row - (links.length - 1) / 2) * ROW];
      const [near, far] = [way * centre.half, way * (centre.half + REACH)];
      redrawLink(copy(link), Math.min(near, far), Math.max(near, far), y);
      copy(nodes[id], moved(id, far + way * box(id).half, y));
      half = Math.max(half, centre.half + REACH + 2 * box(id).half);
    });
  }
  for (const loop of loops) copy(loop, moved(chosen, 0, (height - growth) / 2));
  const rect = copy(nodes[chosen], moved(chosen, 0, height / 2)).querySelector("rect");
  set(rect, { y: centre.y - (centre.height + growth) / 2, height: centre.height + growth });
  return { group, width: 2 * half, height };
}

// Makes a link run straight from left to right, under its probability.
function redrawLink(link, left, right, y) {
  const [head, middle] = [link.querySelector(".head"), (left + right) / 2];
  for (const path of all(link, ".line, .hit")) set(path, { d: `M${left} ${y}H${right - (head?.dataset.length ?? 0)}` });
  head?.setAttribute("transform", `translate(${right} ${y})`);
  link.querySelector(".badge")?.setAttribute("transform", `translate(${middle} ${y})`);
  const label = svgElement("text", { x: middle, y: y - 8, "text-anchor": "middle", "font-size": 10.5 });
  link.appendChild(label).textContent = Number(link.dataset.p).toFixed(2);
}

// Gives a function that shows such a drawing in place of the network, within the same stamp, notes
// and legend. Without one, it brings the network back.
function drawingSwitch(svg) {
  const [network, legend] = [".drawing", ".legend"].map((selector) => svg.querySelector(selector));
  const [top, bottom] = [network, legend].map((part) => part.transform.baseVal.getItem(0).matrix.f);
  const { width, height } = svg.viewBox.baseVal;
  const inner = width - 2 * network.parentElement.transform.baseVal.getItem(0).matrix.e;
  return (drawing) => {
    svg.querySelector(".neighbourhood")?.remove();
    set(network, { display: drawing ? "none" : null });
    let end = bottom;
    if (drawing) {
      const scale = Math.min(1, inner / drawing.width);
      network.after(set(drawing.group, { transform: `translate(${inner / 2} ${top}) scale(${scale})` }));
      end = top + scale * drawing.height;
    }
    set(legend, { transform: `translate(0 ${end})` });
    set(svg, { height: height + end - bottom, viewBox: `0 0 ${width} ${height + end - bottom}` });
  };
}
