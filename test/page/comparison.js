// diff --format html.
import assert from "node:assert/strict";
import { test } from "node:test";
import { dataOf, inTab, pageOf, recorded, visit } from "./support.js";

const [old, fixed] = ["photo-metrics", "photo-fixed-metrics"].map(
  (name) => `${recorded}/${name}.jsonl`,
);

test("two runs stand side by side, with their lines aligned", () =>
  inTab({}, async (tab, open) => {
    await open(pageOf("diff", old, fixed));
    assert.deepEqual(
      await tab.locator(".finding .badge").allInnerTexts(),
      Array(4).fill("✓ fixed"),
    );
    assert.match(await tab.innerText('tr:has-text("turn")'), /× faster/);
    await tab.click('.finding[data-kind="bank-conflict"] header .place');
    const halves = tab.locator('[aria-selected="true"] .half');
    await halves.first().waitFor();
    assert.deepEqual(await halves.locator("a.number").allInnerTexts(), ["19", "18"]);
    assert.match(await tab.innerText(".verdict"), /better.*wavefronts\s+~32\/1\s+~1\/1/s);
    assert.match(await tab.innerText(".panel .side >> nth=0"), /32 lanes in 1 bank/);
    assert.match(
      await tab.innerText('.row:has-text("tile[32][33]")'),
      /−.*\[32\]\[32\].*\+.*\[32\]\[33\]/s,
    );
    assert.match(
      await visit(tab, "#kernel?run=new&kernel=0"),
      /Changed lines.*old:.*new:.*Figures/s,
    );
    await visit(tab, "#hardware");
    assert.equal(await tab.locator(".side .roofline").count(), 2);
  }));

test("each side's lines come once and in order, with those that the diff paired in one row", () => {
  const pages = [
    pageOf("diff", old, fixed),
    pageOf("diff", "--old-kernel", "turn", "--new-kernel", "add_up", old),
  ];
  for (const { runs, diff } of pages.map(dataOf)) {
    for (const { kernels, rows, pair } of diff.sections.slice(0, -1)) {
      for (const side of [0, 1]) {
        const shown = rows.flatMap(({ places }) => places[side]?.line ?? []);
        assert.deepEqual(
          shown,
          [...new Set(shown)].sort((a, b) => a - b),
        );
        for (const { place } of runs[side].kernels[kernels[side]].lines)
          assert.ok(shown.includes(place.line));
      }
      for (const { places } of pair.lines.filter((line) => line.places.every(Boolean))) {
        const row = rows.find((each) => each.places[0]?.line === places[0].line);
        assert.equal((row.places[1] ?? row.moved).line, places[1].line);
      }
    }
  }
});

test("source that is the same has no signs, even where only one run counted it", () => {
  const { sections } = dataOf(
    pageOf("diff", `${recorded}/photo.jsonl`, `${recorded}/photo-filtered.jsonl`),
  ).diff;
  const rows = sections.flatMap((part) => part.rows);
  assert.ok(rows.some(({ places }) => places[0].line === 9));
  for (const { places, is_same } of rows) assert.ok(is_same && places[0].line === places[1].line);
});
