// One variable between its parents and its children, drawn from copies of the network's own marks.

const svgElement = (name, attributes = {}) => set(document.createElementNS("http://www.w3.org/2000/svg", name), attributes);

// Gives the drawing, centred on x = 0, and its size. `nodes` are the network's, in order.
function drawNeighbourhood(nodes, chosen, links) {
  const [ROW, REACH, PORT] = [34, 110, 13];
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
  const [height, centre] = [(rows + 1) * ROW, box(chosen)];
  // The variable grows tall enough for the links' heads to stay apart.
  const growth = Math.max(0, (rows + 2 * loops.length) * PORT - centre.height);
  let half = centre.half + REACH;

  for (const { way, other, links } of sides) {
    links.forEach((link, row) => {
      const [id, offset] = [link.dataset[other], row - (links.length - 1) / 2];
      const near = [way * centre.half, height / 2 + offset * PORT];
      const far = [way * (centre.half + REACH), height / 2 + offset * ROW];
      const drawn = copy(link);
      redrawLink(drawn, ...(way < 0 ? [far, near] : [near, far]));
      const label = svgElement("text", { x: far[0] - way * 26, y: far[1] - 7, "text-anchor": "middle", "font-size": 10.5 });
      drawn.appendChild(label).textContent = Number(link.dataset.p).toFixed(2);
      copy(nodes[id], moved(id, far[0] + way * box(id).half, far[1]));
      half = Math.max(half, centre.half + REACH + 2 * box(id).half);
    });
  }
  for (const loop of loops) copy(loop, moved(chosen, 0, (height - growth) / 2));
  const rect = copy(nodes[chosen], moved(chosen, 0, height / 2)).querySelector("rect");
  set(rect, { y: centre.y - (centre.height + growth) / 2, height: centre.height + growth });
  return { group, width: 2 * half, height };
}

// Makes a link run from left to right between two points.
function redrawLink(link, [x0, y0], [x1, y1]) {
  const head = link.querySelector(".head");
  const [middle, end] = [(x0 + x1) / 2, x1 - (head?.dataset.length ?? 0)];
  for (const path of all(link, ".line, .hit")) set(path, { d: `M${x0} ${y0}C${middle} ${y0} ${middle} ${y1} ${end} ${y1}` });
  head?.setAttribute("transform", `translate(${x1} ${y1})`);
  link.querySelector(".badge")?.setAttribute("transform", `translate(${middle} ${(y0 + y1) / 2})`);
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
