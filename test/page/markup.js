// Users' text stays text.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { VIEWS, inTab, pageOf, recorded, rewritten, root, runOnCpu, visit } from "./support.js";

const MARKUP = `</script><!--<script><img src=x onerror="window.injected=1"><b>&amp;'\x1b\u202e`;
const SHOWN = MARKUP.replace("\x1b\u202e", "\ufffd\ufffd");
const TEXTS = [
  "name",
  "signature",
  "command",
  "host",
  "file",
  "path",
  "text",
  "variable",
  "message",
  "reason",
];

async function assertInert(tab) {
  assert.equal(await tab.evaluate(() => window.injected), undefined);
  assert.equal(
    await tab.locator("body :is(img, b, style, [onload], [href]:not([href^='#']))").count(),
    0,
  );
}

test("a source file full of markup is shown as it was written", () =>
  inTab({ viewport: { width: 1400, height: 1400 } }, async (tab, open) => {
    await open(pageOf("report", runOnCpu("page-scene")));
    assert.match(await tab.innerText("table"), /columns<box<float> ?>/);
    await visit(tab, "#source?file=scene.cu");
    const source = readFileSync(`${root}/test/page/scene.cu`, "utf8").trimEnd().split("\n");
    assert.deepEqual(await tab.locator(".window .code").allTextContents(), source);
    assert.equal(await tab.innerText('[data-line="4"] .comment'), source[3]);
    assert.deepEqual(await tab.locator('[data-line="7"] .keyword').allInnerTexts(), [
      "template",
      "typename",
      "struct",
    ]);
    await assertInert(tab);
  }));

test("so is markup in any name or path, in every view of a report and a diff", () =>
  inTab({}, async (tab, open) => {
    const [photo, timeline] = ["photo-advice", "timeline"].map((name) =>
      rewritten(`${recorded}/${name}.jsonl`, (key, value) =>
        TEXTS.includes(key) && typeof value === "string" ? MARKUP + value : value,
      ),
    );
    for (const page of [pageOf("report", photo, timeline), pageOf("diff", photo, photo)]) {
      await open(page);
      for (const view of VIEWS) {
        await visit(tab, `#${view}`);
        const text = await tab.textContent("main");
        assert.ok(text.includes(SHOWN), view);
        assert.doesNotMatch(text, /\p{Bidi_Control}|[^\P{Cc}\t]/u);
        await assertInert(tab);
      }
      await tab.keyboard.press("/");
      await tab.keyboard.insertText("<b>&amp;");
      await tab.click(".matches a");
      await tab.waitForSelector('nav [aria-current="page"]:text("Source")');
      assert.doesNotMatch(await tab.innerText("main"), /has no file/);
      await assertInert(tab);
    }
  }));
