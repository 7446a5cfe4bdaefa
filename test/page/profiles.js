// Every view of every kind of profile opens, and fits a narrow screen.
import assert from "node:assert/strict";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { NARROW, VIEWS, inTab, pageOf, recorded, visit } from "./support.js";

async function visitAll(tab, name) {
  for (const view of VIEWS) {
    const text = await visit(tab, `#${view}`);
    assert.ok(text.length > 10, `${name}: ${view} is empty`);
    assert.doesNotMatch(text, /\bNaN|undefined|\[object|Infinity/, `${name}: ${view}`);
    const spill = await tab.$eval("main", (main) => main.scrollWidth - innerWidth);
    assert.ok(spill <= 0, `${name}: ${view} is ${spill} pixels too wide`);
  }
}

test("each frozen profile, and diffs of unlike ones", () =>
  inTab(NARROW, async (tab, open) => {
    for (const name of readdirSync(recorded)) {
      await open(pageOf("report", `${recorded}/${name}`));
      await visitAll(tab, name);
    }
    for (const pair of [
      ["photo-cpu", "photo-nvcc"],
      ["photo-unoptimized", "timeline"],
    ]) {
      await open(pageOf("diff", ...pair.map((name) => `${recorded}/${name}.jsonl`)));
      await visitAll(tab, pair);
    }
  }));

test("a page says when it counted or shows only some kernels, or was cut short", () =>
  inTab({}, async (tab, open) => {
    await open(pageOf("report", `${recorded}/photo-filtered.jsonl`), "#source");
    assert.match(await tab.innerText(".pane .warning"), /^2 of 3 kernels had no counts taken/);
    const page = pageOf("report", "--kernel", "^tu", `${recorded}/photo.jsonl`);
    await open(page);
    assert.match(await tab.innerText("h1"), /only kernels that match \^tu/);
    assert.deepEqual(await tab.locator("td .name").allInnerTexts(), ["turn"]);
    const whole = readFileSync(page, "utf8");
    writeFileSync(page, whole.slice(0, whole.indexOf('"findings"')));
    await tab.reload();
    assert.match(await tab.innerText("body"), /cut short/);
  }));
