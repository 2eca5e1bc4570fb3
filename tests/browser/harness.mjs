// Opens pages in headless Chromium, and fails on any console error or network request.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const DESKTOP = { viewport: { width: 1280, height: 900 } };
export const PHONE = { viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true };

// Runs each check on a freshly loaded page. A suite is a file, a device and its checks.
export async function run(suites) {
  const executablePath =
    process.env.CHROMIUM ?? process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium")).find(existsSync);
  assert(executablePath, "chromium is not on PATH: install it, or set CHROMIUM to its path");
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  try {
    for (const [file, device, checks] of suites) {
      const url = pathToFileURL(file).href;
      const page = await browser.newPage({ offline: true, ...device });
      const problems = [];
      page.on("pageerror", (error) => problems.push(error.message));
      page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
      page.on("request", (request) => request.url() !== url && problems.push(`fetched ${request.url()}`));
      for (const check of checks) {
        await page.goto(url);
        await check(page);
        assert.deepEqual(problems, []);
        console.log(`ok ${check.name}`);
      }
      await page.close();
    }
  } finally {
    await browser.close();
  }
}

// The visible rows of a table, each as an object with the columns' names for keys.
export const rowsOf = (table) =>
  table.evaluate((table) => {
    const names = [...table.querySelectorAll("th")].map((cell) => cell.textContent);
    const rows = [...table.querySelectorAll("tbody tr")].filter((row) => row.checkVisibility());
    return rows.map(({ cells }) => Object.fromEntries(names.map((name, at) => [name, cells[at].textContent])));
  });

// The edges that a search of the edge table leaves, as "A → B".
export async function search(page, text) {
  await page.locator("#edges [type=search]").fill(text);
  return (await rowsOf(page.locator("#edges table"))).map(({ From, To }) => `${From} → ${To}`);
}

// Presses a figure's button, and gives the file's name and a summary of what it holds.
export async function save(page, figure) {
  const [download] = await Promise.all([page.waitForEvent("download"), figure.locator(".save").click()]);
  const content = await page.evaluate((text) => {
    const svg = new DOMParser().parseFromString(text, "image/svg+xml");
    const all = (selector) => [...svg.querySelectorAll(selector)];
    return {
      root: (svg.querySelector("parsererror") ?? svg.documentElement).tagName,
      texts: all("text").map((text) => text.textContent),
      links: all(".link").map((link) => Number(link.dataset.p)),
      nodes: all(".node").map((node) => node.dataset.name),
      bright: all(".node:not([opacity])").map((node) => node.dataset.name),
    };
  }, readFileSync(await download.path(), "utf8"));
  assert.equal(content.root, "svg");
  return { name: download.suggestedFilename(), ...content };
}

// A place on the screen some pixels to the side of the middle of a link.
export const beside = (link, pixels) =>
  link.locator(".line").evaluate((line, pixels) => {
    line.scrollIntoView({ block: "center", inline: "center" });
    const [a, b] = [0, 1].map((step) => {
      const { x, y } = line.getPointAtLength(line.getTotalLength() / 2 + step);
      return new DOMPoint(x, y).matrixTransform(line.getScreenCTM());
    });
    const scale = pixels / Math.hypot(b.x - a.x, b.y - a.y);
    return [a.x + scale * (b.y - a.y), a.y - scale * (b.x - a.x)];
  }, pixels);
