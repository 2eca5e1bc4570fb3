"use strict";

const all = (root, selector) => [...root.querySelectorAll(selector)];

// The slider hides weak links; a click on a node fades all but its neighbours.
function enableNetwork(figure, slider) {
  const links = all(figure, ".link");
  const nodes = all(figure, ".node");
  let chosen;
  const update = () => {
    const near = new Set([chosen]);
    let shown = 0;
    for (const link of links) {
      const { p, from, to } = link.dataset;
      const visible = Number(p) >= slider.valueAsNumber;
      const touches = from === chosen || to === chosen;
      link.setAttribute("display", visible ? "inline" : "none");
      link.classList.toggle("faded", chosen !== undefined && !touches);
      if (visible) shown += 1;
      if (visible && touches) near.add(from).add(to);
    }
    for (const node of nodes) {
      node.classList.toggle("faded", chosen !== undefined && !near.has(node.dataset.id));
    }
    const count = `${shown} ${shown === 1 ? "link" : "links"}`;
    figure.querySelector("output").value = `${slider.valueAsNumber.toFixed(2)} · ${count}`;
  };
  slider.addEventListener("input", update);
  figure.querySelector(".canvas").addEventListener("click", (event) => {
    const id = event.target.closest(".node")?.dataset.id;
    chosen = id === chosen ? undefined : id;
    update();
  });
  update();
}

// Names the heat map's cell under the pointer, since zooming scrolls the labels out of view.
function enableCellNames(figure, cells) {
  const names = all(figure, ".names text").map((label) => label.textContent);
  const output = document.createElement("output");
  figure.querySelector(".save").before(output);
  figure.addEventListener("pointermove", ({ clientX, clientY }) => {
    const { left, top, width } = cells.getBoundingClientRect();
    const [from, to] = [clientY - top, clientX - left].map((offset) => names[Math.floor((offset / width) * names.length)]);
    output.value = from && to ? `${from} → ${to}` : "";
  });
}

// Zooms in powers of two about the middle of the view.
function enableZoom(figure, slider) {
  const canvas = figure.querySelector(".canvas");
  const svg = canvas.firstElementChild;
  const fitted = Math.min(svg.viewBox.baseVal.width, canvas.clientWidth);
  slider.addEventListener("input", () => {
    const across = (canvas.scrollLeft + canvas.clientWidth / 2) / canvas.scrollWidth;
    const down = (canvas.scrollTop + canvas.clientHeight / 2) / canvas.scrollHeight;
    canvas.classList.toggle("zoomed", slider.valueAsNumber > 0);
    svg.style.width = `${fitted * 2 ** slider.valueAsNumber}px`;
    canvas.scrollTo(
      across * canvas.scrollWidth - canvas.clientWidth / 2,
      down * canvas.scrollHeight - canvas.clientHeight / 2,
    );
  });
}

function enableSaving(figure, button) {
  button.addEventListener("click", () => {
    const svg = figure.querySelector("svg").cloneNode(true);
    svg.removeAttribute("style");
    const text = new XMLSerializer().serializeToString(svg);
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([text], { type: "image/svg+xml" }));
    link.download = `${figure.closest("section").id}.svg`;
    link.click();
  });
}

// Numbers sort largest first and names alphabetically; a second click reverses the order.
function enableSorting(table, header) {
  const numeric = header.classList.contains("number");
  const number = (text) => {
    const value = Number(text.replace("inf", "Infinity"));
    return Number.isNaN(value) ? -Infinity : value;
  };
  const compare = numeric ? (a, b) => (a > b) - (a < b) : new Intl.Collator("en", { numeric: true }).compare;
  header.addEventListener("click", () => {
    const ascending = header.ariaSort ? header.ariaSort === "descending" : !numeric;
    for (const other of all(table, "th")) other.ariaSort = null;
    header.ariaSort = ascending ? "ascending" : "descending";
    const keyed = all(table, "tbody tr").map((row) => {
      const text = row.cells[header.cellIndex].textContent;
      return { row, key: numeric ? number(text) : text };
    });
    keyed.sort((a, b) => compare(a.key, b.key) * (ascending ? 1 : -1));
    table.querySelector("tbody").replaceChildren(...keyed.map(({ row }) => row));
  });
}

function enableSearch(table, box) {
  const rows = all(table, "tbody tr");
  const texts = rows.map((row) => all(row, "td:not(.number)").map((cell) => cell.textContent).join(" ").toLowerCase());
  const update = () => {
    const words = box.value.toLowerCase().split(/\s+/);
    rows.forEach((row, index) => (row.hidden = !words.every((word) => texts[index].includes(word))));
    table.querySelector("output").value = `${rows.filter((row) => !row.hidden).length} of ${rows.length} rows`;
  };
  box.addEventListener("input", update);
  update();
}

for (const [container, control, enable] of [
  ["figure", ".threshold", enableNetwork],
  ["figure", ".cells", enableCellNames],
  ["figure", ".zoom", enableZoom],
  ["figure", ".save", enableSaving],
  [".table", "th", enableSorting],
  [".table", "[type=search]", enableSearch],
]) {
  for (const element of all(document, `${container} ${control}`)) enable(element.closest(container), element);
}
