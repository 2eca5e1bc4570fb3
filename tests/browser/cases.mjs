// Makes runs on simulated data, and reads their pages as a user would.
// Usage: node tests/browser/cases.mjs PATH/TO/bn
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { DESKTOP, PHONE, rowsOf, run, save, search } from "./harness.mjs";

assert(process.argv[2], "usage: node tests/browser/cases.mjs PATH/TO/bn");
const program = resolve(process.argv[2]);
const repository = fileURLToPath(new URL("../..", import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "bn-browser-"));
const bn = (...words) => execFileSync(program, words, { cwd: folder });

let seed = 1;
const noise = () => (seed = (seed * 48271) % 2147483647) / 2147483647 - 0.5;

// Runs a table under a config, both given by their absolute paths, and gives the page's.
function infer(name, rows, settings) {
  const [table, config, out] = [".csv", ".toml", ""].map((ending) => join(folder, name + ending));
  writeFileSync(table, rows.map((row) => `${row}\n`).join(""));
  writeFileSync(config, `data.path = ${JSON.stringify(table)}\n${settings}`);
  bn("infer", "--config", config, "--out", out, "--precision", "0.05");
  return join(out, "report.html");
}

// A drives B over time, whereas the belief is in a network of three other edges.
function timeCourse(name, strength) {
  const rows = [["t", "A", "B", "C"], [0, 0.1, 0.1, 0.1]];
  for (let t = 1; t < 60; t++) rows.push([t, noise(), rows.at(-1)[1] + 0.1 * noise(), noise()]);
  const network = join(folder, "network.csv");
  writeFileSync(network, "from,to\nB,C\nC,A\nC,C\n");
  const belief = `name = "pathway"\nkind = "network"\nfile.path = ${JSON.stringify(network)}\nstrength = ${strength}`;
  return infer(name, rows, `data.time = "t"\n[[belief]]\n${belief}`);
}

// Chains of three among 66 variables. The last two have long names that differ in the middle.
const LONG = ["S473", "T308"].map((site) => `phosphorylated_protein_kinase_${site}_normalised_to_total_protein`);
function wide() {
  const names = [...Array.from({ length: 64 }, (_, at) => `X${at + 1}`), ...LONG];
  const row = () => names.reduce((row, _, at) => [...row, noise() + (at % 3 ? row[at - 1] : 0)], []);
  return infer("wide", [names, ...Array.from({ length: 300 }, row)], "");
}

function example() {
  bn("infer", "--config", join(repository, "examples", "egfr.toml"), "--out", join(folder, "example"));
  bn("check", join(folder, "example"), "--shuffles", "1", "--resamples", "2");
  return join(folder, "example", "report.html");
}

// The rows under a subheading, which are in a table after one sentence.
const listed = (page, heading) => rowsOf(page.locator(`h3:text-is("${heading}") + p + *`));

async function overruledEdgesAreToldApartAndNameTheirBelief(page) {
  const named = async (heading) => (await listed(page, heading)).map(({ From, To, Belief }) => [From, To, Belief]).sort();
  assert.deepEqual(await named("Likely but absent"), [["B", "C", "pathway"], ["C", "A", "pathway"], ["C", "C", "pathway"]]);
  assert.deepEqual(await named("Unlikely but present"), [["A", "B", "pathway"]]);
}

async function aBeliefWithNoWeightPlayedNoPart(page) {
  const text = await page.locator("#check-of-beliefs").textContent();
  assert.match(text, /The data gave “pathway” no weight.*played no part/);
  assert.doesNotMatch(text, /Inconclusive|but absent|but present/);
}

async function onlyADirectionRestsOnTheBelief(page) {
  const isBinding = ({ From, To }) => From === "NRG1" && To === "ERBB3";
  assert(!(await listed(page, "Edges that rest on belief")).some(isBinding));
  const row = (await listed(page, "Directions that rest on belief")).find(isBinding);
  const belief = row["Belief that matters most"];
  // The sweep reaches the same number by another way: at strength 1, with the other belief on.
  const sweep = readFileSync(join(folder, "example", "sweep.csv"), "utf8").split("\n");
  const off = sweep.find((line) => line.startsWith(`${belief},1.000000,edge,NRG1 -> ERBB3,`)).split(",")[4];
  assert.equal(row["Without that belief"], Number(off).toFixed(3));
}

async function sweepsKeepOneColourForOneEdge(page) {
  const figures = await page.locator("#check-of-beliefs figure").all();
  const legends = [];
  for (const figure of figures) {
    assert((await save(page, figure)).texts.includes("The other beliefs stay on"));
    const keys = await figure.locator(".legend text").evaluateAll((labels) =>
      labels.map((label) => [label.textContent, label.previousElementSibling.outerHTML]),
    );
    legends.push(new Map(keys));
  }
  const shared = [...legends[0].keys()].filter((name) => name.includes("->") && legends[1].has(name));
  assert(shared.length > 0, "the sweeps share no edge");
  for (const name of shared) assert.equal(legends[0].get(name), legends[1].get(name));
  assert.notEqual((await save(page, figures[0])).name, (await save(page, figures[1])).name);
}

async function aPhoneShowsEachReading(page) {
  const { x, width } = await page.locator("#check-of-beliefs th", { hasText: "Reading" }).boundingBox();
  assert(x + width <= 390);
}

async function anExactNameFindsNoLongerOnes(page) {
  const [exact, wider] = [await search(page, "X2"), await search(page, "X2*")];
  assert(exact.length > 0 && exact.every((edge) => edge.split(" → ").includes("X2")));
  assert(wider.includes("X20 → X21") || wider.includes("X21 → X20"));
}

async function aVariableIsShownWithItsNeighboursAlone(page) {
  const shown = () => page.locator("#network .node:visible").evaluateAll((nodes) => nodes.map((node) => node.dataset.name).sort());
  await page.locator("#network .threshold").fill("0.9");
  await page.locator("#network .find").fill("X2");
  assert.deepEqual(await shown(), ["X1", "X2", "X3"]);
  const saved = await save(page, page.locator("#network figure"));
  assert.deepEqual([saved.name, saved.nodes.sort(), saved.links.length], ["network-X2.svg", ["X1", "X2", "X3"], 2]);
  await page.locator("#network .node[data-name=X3]:visible").click();
  assert.deepEqual(await shown(), ["X2", "X3"]);
  await page.locator("#network .find").fill("");
  assert.equal((await shown()).length, 66);
}

async function longNamesKeepLabelsOfTheirOwn(page) {
  const labels = await page.locator("#network .node text").allTextContents();
  assert.match(labels.at(-2), /….*S473.*…/);
  assert.match(labels.at(-1), /….*T308.*…/);
}

async function thePageHoldsNoLocalPath(page) {
  const html = await page.content();
  for (const path of [folder, repository]) assert(!html.includes(path), path);
}

try {
  const checked = example();
  await run([
    [timeCourse("held", 10), DESKTOP, [overruledEdgesAreToldApartAndNameTheirBelief, thePageHoldsNoLocalPath]],
    [timeCourse("fitted", '"auto"'), DESKTOP, [aBeliefWithNoWeightPlayedNoPart]],
    [checked, DESKTOP, [onlyADirectionRestsOnTheBelief, sweepsKeepOneColourForOneEdge, thePageHoldsNoLocalPath]],
    [checked, PHONE, [aPhoneShowsEachReading]],
    [wide(), DESKTOP, [anExactNameFindsNoLongerOnes, aVariableIsShownWithItsNeighboursAlone, longNamesKeepLabelsOfTheirOwn]],
  ]);
} finally {
  rmSync(folder, { recursive: true });
}
