// Links, keys, search, sorting, themes, and a listing of any length.
import assert from "node:assert/strict";
import { test } from "node:test";
import { clickLine, inTab, pageOf, recorded, rewritten, visit } from "./support.js";

const photo = `${recorded}/photo-advice.jsonl`;
const chosen = (tab) => tab.getAttribute('.listing [aria-selected="true"]', "data-line");

test("a line's address opens at that line, and keys move on from it", () =>
  inTab({}, async (tab, open) => {
    await open(pageOf("report", photo));
    await tab.click('.finding[data-kind="bank-conflict"] header .place');
    assert.equal(await chosen(tab), "19");
    await clickLine(tab, 9);
    assert.match(tab.url(), /#source\?file=photo.cu&line=9$/);
    await tab.reload();
    assert.equal(await chosen(tab), "9");
    for (const [key, line] of [
      ["j", "10"],
      ["ArrowDown", "11"],
      ["k", "10"],
      ["p", "9"],
      ["Home", "1"],
      ["n", "7"],
    ]) {
      await tab.keyboard.press(key);
      assert.equal(await chosen(tab), line, key);
      assert.equal(await tab.innerText(".panel h2"), `photo.cu:${line}`);
    }
    await tab.goBack();
    await tab.waitForSelector('nav [aria-current="page"]:text("Overview")');
    await tab.keyboard.press("5");
    await tab.waitForSelector('nav [aria-current="page"]:text("Memory")');
    assert.match(await visit(tab, "#source?file=absent.cu&line=3"), /has no file absent.cu/);
    assert.match(await visit(tab, "#kernel?kernel=99"), /expose\(/);
  }));

test("search finds source, kernels and places", () =>
  inTab({}, async (tab, open) => {
    await open(pageOf("report", photo));
    const search = async (text, result) => {
      await tab.keyboard.press("/");
      await tab.keyboard.insertText(text);
      await tab.keyboard.press("Enter");
      await tab.waitForSelector(result);
    };
    await search("2 * GAP", '[aria-selected="true"][data-line="28"]');
    await search("add_up", '.signature:text("add_up(")');
    await search("photo.cu:16:5:", '[aria-selected="true"][data-line="16"]');
    await search("no such thing", "text=Nothing found");
  }));

test("tables sort both ways, and stay so", () =>
  inTab({}, async (tab, open) => {
    await open(pageOf("report", photo));
    const sortBy = async (title) => {
      await tab.click(`th button:text-is("${title}")`);
      return tab.locator("tbody tr > :first-child").allInnerTexts();
    };
    assert.deepEqual(await sortBy("Kernel"), ["add_up", "expose", "turn"]);
    assert.deepEqual(await sortBy("Kernel"), ["turn", "expose", "add_up"]);
    assert.deepEqual(await sortBy("Time"), ["expose", "turn", "add_up"]);
    await visit(tab, "#lines");
    assert.equal((await sortBy("Bank conflicts"))[0], "photo.cu:19");
    assert.equal((await sortBy("Idle lanes"))[0], "photo.cu:28");
    await tab.click("td .place");
    await tab.waitForSelector(".listing");
    await tab.goBack();
    assert.equal(await tab.innerText("td .place"), "photo.cu:28");
  }));

test("the theme follows the system until it is chosen", () =>
  inTab({ colorScheme: "dark" }, async (tab, open) => {
    const isDark = () =>
      tab.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)) < 128);
    await open(pageOf("report", photo));
    assert.equal(await isDark(), true);
    await tab.keyboard.press("t");
    assert.equal(await isDark(), false);
  }));

test("a file taller than a browser can draw shows its every line, a few at a time", () =>
  inTab({}, async (tab, open) => {
    const added = `${"\n".repeat(2e6)}int last;\n`;
    const long = rewritten(photo, (_, value) =>
      value.type === "source" ? { ...value, text: value.text + added } : value,
    );
    await open(pageOf("report", long), "#source?file=photo.cu&line=1234567");
    const isInSight = async (line) => {
      const row = await tab.locator(`[data-line="${line}"]`).boundingBox();
      const listing = await tab.locator(".listing").boundingBox();
      return row.y > listing.y && row.y + row.height <= listing.y + listing.height + 4;
    };
    assert.ok(await isInSight(1234567));
    await tab.keyboard.press("End");
    await tab.waitForSelector('[aria-selected="true"]:has-text("int last;")');
    assert.ok(await isInSight(await chosen(tab)));
    assert.ok((await tab.locator(".row").count()) < 100);
  }));
