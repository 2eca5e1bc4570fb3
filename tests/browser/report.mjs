// Works the controls of any report with an uncertain link.
// Usage: node tests/browser/report.mjs DIR/report.html
import assert from "node:assert/strict";
import { DESKTOP, PHONE, beside, rowsOf, run, save, search } from "./harness.mjs";

const strongestLink = (page) => page.locator("#network .link").last();
const readout = (page, section) => page.locator(`#${section} .readout`).textContent();
const firstEdge = async (page) => (await rowsOf(page.locator("#edges table")))[0];
const nodeNamed = (page, name) => page.locator(`#network .node[data-name=${JSON.stringify(name)}]:visible`);

async function sliderHidesWeakLinks(page) {
  const links = () =>
    page.$$eval("#network .link", (links) =>
      links.map((link) => ({ p: Number(link.dataset.p), shown: getComputedStyle(link).display !== "none" })),
    );
  const counts = new Set();
  for (const threshold of [0.05, 1, 0.5]) {
    await page.locator("#network .threshold").fill(String(threshold));
    const all = await links();
    for (const { p, shown } of all) assert.equal(shown, p >= threshold, `a link of ${p} at ${threshold}`);
    const count = all.filter(({ shown }) => shown).length;
    assert.match(await page.locator("#network .count").textContent(), new RegExp(` ${count} link`));
    counts.add(count);
  }
  assert(counts.size > 1, "the slider changed nothing: use a report with an uncertain link");
}

async function headersSortTheEdges(page) {
  const sortBy = async (name, column) => {
    await page.locator("#edges th").getByText(name, { exact: true }).click();
    return page.locator(`#edges td:nth-child(${column})`).allTextContents();
  };
  const names = await sortBy("From", 1);
  assert.deepEqual(names, names.toSorted(new Intl.Collator("en", { numeric: true }).compare));
  const falling = await sortBy("Probability", 3);
  assert.deepEqual(falling, falling.toSorted((a, b) => b - a));
  assert.notEqual(falling[0], falling.at(-1), "every edge has the same probability");
  assert.deepEqual((await sortBy("Probability", 3)).map(Number), falling.map(Number).toReversed());
}

async function linksTellTheNumbersOfTheTable(page) {
  const rows = await rowsOf(page.locator("#edges table"));
  const titles = await page.locator("#network .link:not([display]) title").allTextContents();
  const told = new Set(titles.flatMap((title) => title.split(" · ")));
  const strong = rows.filter((row) => row.Probability > 0.1 && (row.Adjacent ?? row.Probability) > 0.5);
  assert(strong.length > 0);
  for (const { From, To, Probability } of strong) assert(told.has(`${From} → ${To}: ${Probability}`), `${From} → ${To}`);

  await page.mouse.move(...(await beside(strongestLink(page), 4)));
  assert.equal(await readout(page, "network"), await strongestLink(page).locator("title").textContent());
}

async function heatMapCellsTellTheirNumbers(page) {
  const { From, To, Probability } = await firstEdge(page);
  const names = await page.$$eval("#network .node", (nodes) => nodes.map((node) => node.dataset.name));
  const labels = await page.locator("#heat-map .names text").allTextContents();
  const [row, column] = [From, To].map((name) => names.indexOf(name));
  const cells = page.locator("#heat-map .cells");
  const size = (await cells.boundingBox()).width / names.length;
  await cells.click({ position: { x: (column + 0.5) * size, y: (row + 0.5) * size }, force: true });
  assert.equal(await readout(page, "heat-map"), `${labels[row]} → ${labels[column]}: ${Probability}`);
}

async function searchFindsANameOrAnEdge(page) {
  const rows = await rowsOf(page.locator("#edges table"));
  const [{ From, To }] = rows;
  for (const query of [`${From} -> ${To}`, `${From}→${To}`, `${To} <- ${From}`]) {
    assert.deepEqual(await search(page, query), [`${From} → ${To}`]);
  }
  assert.equal((await search(page, From)).length, rows.filter((row) => [row.From, row.To].includes(From)).length);
  assert.deepEqual(await search(page, "no-such-variable ("), []);
  assert.equal((await search(page, "")).length, rows.length);
}

async function aSavedNetworkIsWhatWasShown(page) {
  const { From } = await firstEdge(page);
  await page.locator("#network .alone").uncheck();
  await page.locator("#network .threshold").fill("0.3");
  await nodeNamed(page, From).click();
  const bright = await page.$$eval("#network .node:not([opacity])", (nodes) => nodes.map((node) => node.dataset.name));
  const saved = await save(page, page.locator("#network figure"));
  assert(bright.includes(From) && bright.length < saved.nodes.length, "nothing faded");
  assert.deepEqual(saved.bright, bright);
  assert.equal(saved.links.length, await page.locator("#network .link:not([display])").count());
  assert(saved.texts.some((text) => text.startsWith("Links with probability ≥ 0.30, around ")));

  await nodeNamed(page, From).click();
  assert.equal(await page.locator("#network [opacity]").count(), 0);
}

async function figuresSaveUnderNamesOfTheirOwn(page) {
  const names = [];
  for (const figure of await page.locator("figure").all()) names.push((await save(page, figure)).name);
  assert.deepEqual(names, [...new Set(names)]);
}

async function keysReachLinksAndVariables(page) {
  const focused = () => page.evaluate(() => document.activeElement.querySelector(":scope > title")?.textContent);
  const press = async (key) => {
    await page.keyboard.press(key);
    return focused();
  };
  await page.locator("#network .save").focus();
  const link = await press("Tab");
  assert.match(link, / → .*: \d/);
  assert.equal(await readout(page, "network"), link);
  const node = await press("Tab");
  assert.notEqual(await press("ArrowRight"), node);
  await press("Enter");
  assert((await focused()).startsWith(await page.locator("#network .find").inputValue()));
  assert((await page.locator("#network .node[opacity]").count()) > 0, "nothing faded");
  await press("Escape");
  assert.equal(await page.locator("#network [opacity]").count(), 0);
}

async function printKeepsEveryColumn(page) {
  await page.setViewportSize({ width: 680, height: 1000 });
  await page.emulateMedia({ media: "print" });
  const widest = await page.$$eval("table, .canvas > svg", (all) => Math.max(...all.map((one) => one.getBoundingClientRect().right)));
  assert(widest <= 680, `something reaches ${widest} px`);
}

async function namesAddNoScript(page) {
  assert.equal(await page.locator("script").count(), 1);
}

async function aPhoneCanReadAndZoomEveryFigure(page) {
  assert((await page.evaluate(() => document.documentElement.scrollWidth)) <= 390, "the page scrolls sideways");
  for (const figure of await page.locator("figure").all()) {
    const scale = () => figure.locator(".canvas > svg").evaluate((svg) => svg.getBoundingClientRect().width / svg.viewBox.baseVal.width);
    assert(12 * (await scale()) >= 9, "labels are under 9 px");
    await figure.locator(".zoom").fill("0");
    const fitted = await scale();
    await figure.locator(".zoom").fill("1");
    assert((await scale()) > 1.9 * fitted, "the figure did not grow");
  }
}

async function aTapTellsALink(page) {
  await page.touchscreen.tap(...(await beside(strongestLink(page), 0)));
  assert.equal(await readout(page, "network"), await strongestLink(page).locator("title").textContent());
  const { y, height } = await page.locator("#network .readout").boundingBox();
  assert(y >= 0 && y + height <= 801, "the answer is off the screen");
}

const report = process.argv[2];
assert(report, "usage: node tests/browser/report.mjs DIR/report.html");
await run([
  [
    report,
    DESKTOP,
    [
      namesAddNoScript,
      sliderHidesWeakLinks,
      headersSortTheEdges,
      linksTellTheNumbersOfTheTable,
      heatMapCellsTellTheirNumbers,
      searchFindsANameOrAnEdge,
      aSavedNetworkIsWhatWasShown,
      figuresSaveUnderNamesOfTheirOwn,
      keysReachLinksAndVariables,
      printKeepsEveryColumn,
    ],
  ],
  [report, PHONE, [aPhoneCanReadAndZoomEveryFigure, aTapTellsALink, heatMapCellsTellTheirNumbers]],
]);
