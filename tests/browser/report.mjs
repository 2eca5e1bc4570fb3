// Works the controls of a report in headless Chromium.
// Usage: node tests/browser/report.mjs DIR/report.html
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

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
    assert.match(await page.locator("#network output").textContent(), new RegExp(` ${count} link`));
    counts.add(count);
  }
  assert(counts.size > 1, "the slider changed nothing: use a report with an uncertain link");
}

async function clickPicksOutNeighbours(page) {
  const node = page.locator("#network .node").first();
  await node.click();
  assert((await page.locator("#network .faded").count()) > 0, "nothing faded");
  await node.click();
  assert.equal(await page.locator("#network .faded").count(), 0);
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

async function searchFiltersTheEdges(page) {
  const search = async (text) => {
    await page.locator("#edges [type=search]").fill(text);
    return page.$$eval("#edges tbody tr", (rows) =>
      rows.filter((row) => row.checkVisibility()).map(({ cells }) => [cells[0].textContent, cells[1].textContent]),
    );
  };
  const rows = await search("");
  const word = rows[0][0].toLowerCase().split(/\s/)[0];
  const matching = rows.filter((names) => names.some((name) => name.toLowerCase().includes(word)));
  assert.deepEqual(await search(word), matching);
  assert.deepEqual(await search("no-such-variable"), []);
  assert.deepEqual(await search(""), rows);
}

async function pointerNamesHeatMapCells(page) {
  const names = await page.locator("#heat-map .names text").allTextContents();
  const cells = page.locator("#heat-map .cells");
  const size = (await cells.boundingBox()).width / names.length;
  await cells.hover({ position: { x: 1.5 * size, y: 0.5 * size }, force: true });
  assert.equal(await page.locator("#heat-map output").textContent(), `${names[0]} → ${names[1]}`);
}

async function zoomEnlargesFigures(page) {
  for (const figure of await page.locator("figure:has(.zoom)").all()) {
    const width = async () => (await figure.locator(".canvas > svg").boundingBox()).width;
    const before = await width();
    await figure.locator(".zoom").fill("1");
    assert((await width()) > 1.9 * before, "the figure did not grow");
  }
}

async function figuresSaveAsSvg(page) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.locator("#network .save").click()]);
  const root = await page.evaluate((text) => {
    const parsed = new DOMParser().parseFromString(text, "image/svg+xml");
    return (parsed.querySelector("parsererror") ?? parsed.documentElement).tagName;
  }, readFileSync(await download.path(), "utf8"));
  assert.equal(root, "svg");
}

async function namesAddNoScript(page) {
  assert.equal(await page.locator("script").count(), 1);
}

const report = process.argv[2];
assert(report, "usage: node tests/browser/report.mjs DIR/report.html");
const executablePath =
  process.env.CHROMIUM ?? process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium")).find(existsSync);
assert(executablePath, "chromium is not on PATH: install it, or set CHROMIUM to its path");

const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
try {
  const url = pathToFileURL(report).href;
  const page = await browser.newPage({ offline: true });
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("request", (request) => request.url() !== url && problems.push(`fetched ${request.url()}`));
  for (const check of [
    async function pageLoads() {
      await page.goto(url);
    },
    namesAddNoScript,
    sliderHidesWeakLinks,
    clickPicksOutNeighbours,
    headersSortTheEdges,
    searchFiltersTheEdges,
    pointerNamesHeatMapCells,
    zoomEnlargesFigures,
    figuresSaveAsSvg,
  ]) {
    await check(page);
    assert.deepEqual(problems, []);
    console.log(`ok ${check.name}`);
  }
} finally {
  await browser.close();
}
