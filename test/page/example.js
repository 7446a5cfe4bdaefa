// From source to a drawn warp, on the CPU executor.
import assert from "node:assert/strict";
import { test } from "node:test";
import { attributesOf, clickLine, inTab, lineWith, pageOf, root, runOnCpu } from "./support.js";

const LANES = [...Array(32).keys()];
const scene = `${root}/test/page/scene.cu`;
const lanesOf = async (tab, selector) =>
  (await attributesOf(tab, `.warp ${selector}`, "data-lanes")).map((lanes) =>
    lanes.split(" ").map(Number),
  );
const heatOf = (tab, line) => tab.locator(`[data-line="${line}"] .heat`).allTextContents();

test("the example's faults are listed, and each draws its warp", () =>
  inTab({}, async (tab, open) => {
    await open(pageOf("report", runOnCpu("page-photo", "--exact")));
    const kinds = await attributesOf(tab, ".finding", "data-kind");
    assert.deepEqual(kinds.sort(), ["bank-conflict", "divergence", "leak", "uncoalesced"]);
    assert.match(await tab.innerText("h1"), /on a simulated/);
    assert.match(await tab.innerText(".tiles"), /Kernel time\s+not measured/);

    await tab.click("nav >> text=Source");
    await clickLine(tab, 19);
    assert.deepEqual(
      await lanesOf(tab, ".word"),
      LANES.map((lane) => [lane]),
    );
    assert.equal(new Set(await attributesOf(tab, ".warp .word", "data-bank")).size, 1);
    assert.equal(new Set(await attributesOf(tab, ".warp .word", "y")).size, 32);
    assert.match(
      await tab.innerText("figcaption"),
      /^32 lanes in 1 bank.* 32 wavefronts where 1 would do/,
    );
    assert.ok(await tab.isVisible(".warp svg"));

    await clickLine(tab, 9);
    assert.deepEqual(
      await lanesOf(tab, ".sector"),
      LANES.map((lane) => [lane]),
    );
    assert.match(
      await tab.innerText("figcaption"),
      /32 sectors where 4 would do, using 128 of 1024/,
    );

    await clickLine(tab, 16);
    await tab.click('.site:has-text("shared store")');
    assert.match(
      await tab.innerText("figcaption"),
      /^32 lanes in 32 banks, at 32 words: 1 wavefront\./,
    );

    // Each access makes 4,096 requests, with 28 sectors or 31 wavefronts too many.
    assert.deepEqual(await heatOf(tab, 9), ["229k", "", "", ""]);
    assert.deepEqual(await heatOf(tab, 19), ["0", "127k", "", ""]);
    assert.match((await heatOf(tab, 28))[2], /^[1-9]\d%$/);
    assert.match(await tab.innerText(".titles .unmeasured"), /stall: no data/);
  }));

test("a branch shows the lanes of each side, and an inlined load its chain", () =>
  inTab({}, async (tab, open) => {
    await open(pageOf("report", runOnCpu("page-scene")), "#source?file=scene.cu");
    await clickLine(tab, lineWith(scene, "// splits"));
    const ways = await lanesOf(tab, ".box");
    const taken = ways.findIndex((lanes) => lanes.length === 8);
    assert.deepEqual(
      ways[taken],
      LANES.filter((lane) => lane % 4 === 1),
    );
    assert.deepEqual(
      ways[1 - taken],
      LANES.filter((lane) => lane % 4 !== 1),
    );
    const told = await tab.locator(".ways li").allInnerTexts();
    assert.match(
      told[taken],
      new RegExp(`8 lanes went on to scene.cu:${lineWith(scene, "// taken")}`),
    );

    await clickLine(tab, lineWith(scene, "// fetched"));
    assert.equal(await tab.locator(".chain").count(), 0);
    await tab.click("text=Inlined through 2 calls");
    await tab.waitForSelector(".chain");
    const lines = ["// fetched", "// gathered", "= gather("].map(
      (text) => `scene.cu:${lineWith(scene, text)}`,
    );
    assert.deepEqual(await tab.locator(".chain a").allInnerTexts(), lines);
    assert.match(await tab.innerText(".chain"), / in fetch.* in gather.* in columns/s);
    await tab.click(".chain a >> nth=1");
    await tab.waitForSelector('[aria-selected="true"]:has-text("// gathered")');
  }));
