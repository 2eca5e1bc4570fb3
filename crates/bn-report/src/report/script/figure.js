// What any figure can do: zoom, tell a cell's number, and be saved.

const all = (root, selector) => [...root.querySelectorAll(selector)];

// Sets attributes, and removes those given as null.
function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === null) element.removeAttribute(name);
    else element.setAttribute(name, value);
  }
  return element;
}

// Zooms in powers of two about the middle of the view. A narrow screen starts at a size that can
// be read, and so does any figure on its "refit" event.
function enableZoom(figure, slider) {
  const LEGIBLE_SCALE = 0.8;
  const canvas = figure.querySelector(".canvas");
  const svg = canvas.firstElementChild;
  const natural = svg.viewBox.baseVal.width;
  const zoom = () => {
    const across = (canvas.scrollLeft + canvas.clientWidth / 2) / canvas.scrollWidth;
    const down = (canvas.scrollTop + canvas.clientHeight / 2) / canvas.scrollHeight;
    const isZoomed = canvas.classList.toggle("zoomed", slider.valueAsNumber > 0);
    svg.style.width = isZoomed ? `${Math.min(natural, figure.clientWidth) * 2 ** slider.valueAsNumber}px` : "";
    canvas.scrollTo(
      across * canvas.scrollWidth - canvas.clientWidth / 2,
      down * canvas.scrollHeight - canvas.clientHeight / 2,
    );
  };
  const fit = () => {
    slider.parentElement.hidden = natural <= figure.clientWidth && !figure.classList.contains("shrunk");
    slider.value = Math.max(0, Math.log2((LEGIBLE_SCALE * natural) / figure.clientWidth));
    zoom();
    // A network is drawn about its middle; other figures start at their axes.
    canvas.scrollTo(svg.querySelector(".node") ? (canvas.scrollWidth - canvas.clientWidth) / 2 : 0, 0);
  };
  slider.addEventListener("input", zoom);
  figure.addEventListener("refit", fit);
  matchMedia("(orientation: portrait)").addEventListener("change", fit);
  fit();
}

// Tells the heat map's cell under the pointer or the finger.
function enableCellValues(figure, readout) {
  const names = all(figure, ".names text").map((label) => label.textContent);
  const numbers = readout.dataset.values.split(" ").map(Number);
  const thousandths = new Map();
  for (let at = 0, cell = 0; at + 1 < numbers.length; at += 2) thousandths.set((cell += numbers[at]), numbers[at + 1]);
  const written = (value) => (value / 1000).toFixed(3);
  const tell = ({ clientX, clientY }) => {
    const { left, top, width } = figure.querySelector(".cells").getBoundingClientRect();
    const [from, to] = [clientY - top, clientX - left].map((offset) => Math.floor((offset / width) * names.length));
    if (!(from in names && to in names)) return;
    const value = thousandths.get(from * names.length + to);
    readout.value = `${names[from]} → ${names[to]}: ${value ? written(value) : `below ${written(readout.dataset.least)}`}`;
  };
  for (const type of ["pointermove", "pointerdown"]) figure.querySelector(".canvas").addEventListener(type, tell);
}

// Saves what is shown, and nothing that is hidden or only serves the page.
function enableSaving(figure, button) {
  const section = figure.closest("section");
  const siblings = all(section, "figure");
  const stem = siblings.length > 1 ? `${section.id}-${siblings.indexOf(figure) + 1}` : section.id;
  button.addEventListener("click", () => {
    const svg = set(figure.querySelector("svg").cloneNode(true), { style: null });
    for (const element of all(svg, "[display=none], .hit")) element.remove();
    for (const element of all(svg, "[role]")) set(element, { role: null, tabindex: null });
    const text = new XMLSerializer().serializeToString(svg);
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([text], { type: "image/svg+xml" }));
    link.download = `${[stem, figure.dataset.picked].filter(Boolean).join("-")}.svg`;
    link.click();
  });
}
