// Sorting and searching tables.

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

// Which names a search term means: the one that it spells, or else all that contain it.
// A star stands for any text.
function nameTest(term, names) {
  const text = term.trim().replace(/^(["'`])(.*)\1$/, "$2");
  if (names.has(text)) return (name) => name === text;
  const lower = text.toLowerCase();
  const pattern = lower.replace(/[^\w\s*]/g, "\\$&").replace(/\*+/g, ".*");
  const isWhole = text.includes("*") || [...names].some((name) => name.toLowerCase() === lower);
  const expression = new RegExp(isWhole ? `^${pattern}$` : pattern, "s");
  return (name) => expression.test(name.toLowerCase());
}

// Which edges a search means: "A -> B", "A <- B", "A -- B", or names at either end.
function edgeTest(query, names) {
  const known = new Set([...names].map((name) => name.toLowerCase()));
  const spellsName = (text) => known.has(text.trim().toLowerCase());
  const isName = spellsName(query);
  // A name may itself hold an arrow, so a split into two names wins over the first.
  const splits = [...query.matchAll(/<->|-+>|→|<-+|←|--|—/g)].map(({ 0: arrow, index }) => [
    query.slice(0, index),
    arrow,
    query.slice(index + arrow.length),
  ]);
  const split = splits.find(([left, , right]) => spellsName(left) && spellsName(right)) ?? splits[0];
  const [left, arrow, right] = (!isName && split) || [];
  if (!arrow) {
    const tests = (isName ? [query] : query.match(/"[^"]*"|\S+/g) ?? []).map((term) => nameTest(term, names));
    return (ends) => tests.every((test) => ends.some(test));
  }
  const [first, second] = [left, right].map((term) => nameTest(term, names));
  const [forwards, backwards] = [!/^(<-+|←)$/.test(arrow), !/^(-+>|→)$/.test(arrow)];
  return ([from, to]) => (forwards && first(from) && second(to)) || (backwards && first(to) && second(from));
}

function enableSearch(table, box) {
  const rows = all(table, "tbody tr");
  const ends = rows.map((row) => [...row.cells].slice(0, 2).map((cell) => cell.textContent));
  // A variable with no row is still a name, and must not find the rows of longer ones.
  const names = new Set([...ends.flat(), ...all(document, ".node").map((node) => node.dataset.name)]);
  const update = () => {
    const test = edgeTest(box.value.trim(), names);
    rows.forEach((row, index) => (row.hidden = !test(ends[index])));
    table.querySelector("output").value = `${rows.filter((row) => !row.hidden).length} of ${rows.length} rows`;
  };
  box.addEventListener("input", update);
  update();
}
