// The network's controls. All that they change is an attribute of the SVG, so that it is saved.

function enableNetwork(figure, slider) {
  const CROWDED = 60;
  const [svg, find, alone, readout] = ["svg", ".find", ".alone", ".readout"].map((selector) => figure.querySelector(selector));
  // The strongest link is drawn last.
  const [links, nodes] = [all(svg, ".link").reverse(), all(svg, ".node")];
  const [show, note] = [drawingSwitch(svg), svg.querySelector(".note text")];
  let chosen;

  const update = () => {
    const least = slider.valueAsNumber;
    const shown = new Set(links.filter((link) => Number(link.dataset.p) >= least));
    const own = new Set([...shown].filter(({ dataset }) => dataset.from === chosen || dataset.to === chosen));
    const near = new Set([chosen, ...[...own].flatMap(({ dataset }) => [dataset.from, dataset.to])]);
    const opacity = (isNear) => (chosen === undefined || isNear ? null : 0.13);
    for (const link of links) set(link, { display: shown.has(link) ? null : "none", opacity: opacity(own.has(link)) });
    for (const node of nodes) set(node, { opacity: opacity(near.has(node.dataset.id)) });
    show(chosen !== undefined && alone.checked ? drawNeighbourhood(nodes, chosen, [...own]) : null);

    figure.dataset.picked = nodes[chosen]?.dataset.name ?? "";
    const around = chosen === undefined ? "" : `, around ${nodes[chosen].querySelector("text").textContent}`;
    note.textContent = `Links with probability ≥ ${least.toFixed(2)}${around}`;
    figure.querySelector(".count").value = `${least.toFixed(2)} · ${counted(shown.size, "link")}`;
    if (chosen !== undefined) readout.value = `${figure.dataset.picked}: ${counted(own.size, "link")} from ${least.toFixed(2)}`;
    placeTabStops(svg);
  };
  const choose = (id) => {
    if (id === chosen) return;
    chosen = id;
    update();
    if (alone.checked) figure.dispatchEvent(new Event("refit"));
  };
  const pick = (node) => {
    const id = node?.dataset.id;
    choose(id === chosen ? undefined : id);
    find.value = figure.dataset.picked;
    reachable(svg, "node").find((other) => other.dataset.id === id)?.focus();
  };

  for (const link of links) link.prepend(hitArea(link.querySelector(".line")));
  for (const link of links) set(link, { role: "img", tabindex: -1 });
  for (const node of nodes) set(node, { role: "button", tabindex: -1 });
  alone.checked = nodes.length > CROWDED;

  slider.addEventListener("input", update);
  alone.addEventListener("change", () => {
    update();
    figure.dispatchEvent(new Event("refit"));
  });
  svg.addEventListener("click", ({ target }) => {
    if (target.closest(".node") || !(target.closest(".link") || alone.checked)) pick(target.closest(".node"));
  });
  for (const type of ["pointerover", "focusin"]) {
    figure.addEventListener(type, ({ target }) => {
      const title = target.closest(".link, .node")?.querySelector("title");
      if (title) readout.value = title.textContent;
    });
  }
  enableKeys(svg, pick);
  enableFinding(find, nodes, (found) => {
    choose(found.length === 1 ? found[0].dataset.id : undefined);
    if (found.length !== 1) readout.value = `${counted(found.length, "variable")} found`;
    else if (!alone.checked) found[0].scrollIntoView({ block: "nearest", inline: "center" });
  });
  update();
}

const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

// A wide, unseen copy of a line, which is easier to point at.
function hitArea(line) {
  const width = { "stroke-width": 12, "vector-effect": "non-scaling-stroke", "pointer-events": "stroke" };
  return svgElement("path", { class: "hit", d: line.getAttribute("d"), fill: "none", ...width });
}

// Calls back with the variables that the text in the box names.
function enableFinding(box, nodes, onFound) {
  const names = new Set(nodes.map((node) => node.dataset.name));
  const list = Object.assign(document.createElement("datalist"), { id: "variable-names" });
  list.append(...[...names].map((name) => new Option("", name)));
  set(box, { list: list.id }).after(list);
  box.addEventListener("input", () => {
    const test = nameTest(box.value, names);
    onFound(nodes.filter((node) => test(node.dataset.name)));
  });
}

// The variables in view, or the links that are in view and not faded, strongest first.
function reachable(svg, kind) {
  const found = all(svg.querySelector(".neighbourhood") ?? svg.querySelector(".drawing"), `.${kind}`);
  if (kind === "node") return found;
  return found.filter((link) => !link.matches("[display], [opacity]")).sort((a, b) => b.dataset.p - a.dataset.p);
}

// Tab stops once at the links and once at the variables, since there can be hundreds of each.
function placeTabStops(svg) {
  for (const stop of all(svg, "[tabindex='0']")) set(stop, { tabindex: -1 });
  for (const kind of ["link", "node"]) reachable(svg, kind)[0]?.setAttribute("tabindex", 0);
}

// The arrow keys step through links or variables, Enter picks a variable, and Escape lets it go.
function enableKeys(svg, pick) {
  svg.parentElement.addEventListener("keydown", (event) => {
    const { key, target } = event;
    const kind = ["link", "node"].find((kind) => target.classList.contains(kind));
    const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[key];
    if (kind && step) {
      const others = reachable(svg, kind);
      const next = others.at((others.indexOf(target) + step) % others.length);
      for (const other of others) set(other, { tabindex: other === next ? 0 : -1 });
      next?.focus();
    } else if (kind === "node" && (key === "Enter" || key === " ")) pick(target);
    else if (key === "Escape") pick(null);
    else return;
    event.preventDefault();
  });
}
