// Memory over time, the roofline, stalls and the timeline show what the JSON report says.
import assert from "node:assert/strict";
import { test } from "node:test";
import { inTab, jsonOf, pageOf, recorded, runOnCpu, visit } from "./support.js";

test("each allocation's bar has its used, idle and freed-early spans", () =>
  inTab({}, async (tab, open) => {
    await open(pageOf("report", runOnCpu("page-scene")));
    await visit(tab, "#memory");
    const bars = await tab.$$eval(".track", (tracks) =>
      tracks.map((track) => [...track.children].map((phase) => phase.title)),
    );
    // The steps: two allocations, a memset, a launch, an allocation, and four launches.
    assert.deepEqual(bars[0], [
      "held, but idle, from 0 to 2",
      "in use, from 2 to 4",
      "freed early, from 4 to 9",
    ]);
    assert.deepEqual(bars[2], ["held, but idle, from 4 to 5", "in use, from 5 to 9"]);
    assert.match(await tab.innerText(".span:has(.track.open)"), /4.00 KiB.*no free was seen/s);
    assert.equal(await tab.getAttribute(".chart", "aria-label"), "Memory held, up to 64.0 MiB");
    assert.match(await tab.innerText(".tiles"), /As written\s+96.0 MiB/);
    assert.match(await visit(tab, "#memory?axis=time"), /the CPU executor's, not a GPU's/);
    assert.equal(await tab.locator(".track .released").count(), 1);

    assert.match(await visit(tab, "#hardware"), /Roofline\s+Not measured.*Stalls\s+Not measured/s);
    assert.match(await visit(tab, "#timeline"), /Not measured/);
  }));

test("kernels lie under the roof by their share of it, and their stalls add up", () =>
  inTab({}, async (tab, open) => {
    const profile = `${recorded}/photo-metrics.jsonl`;
    const { kernels } = jsonOf(profile);
    await open(pageOf("report", profile));
    await visit(tab, "#hardware");
    const drawn = await tab.evaluate(() => {
      const [start, ridge] = document.querySelector(".roof.FP32").points;
      const rules = [...document.querySelectorAll(".grid")].filter(
        (rule) => rule.y1.baseVal.value === rule.y2.baseVal.value,
      );
      const decade = rules[0].y1.baseVal.value - rules[1].y1.baseVal.value;
      return [...document.querySelectorAll(".dot")].map(({ cx, cy, parentNode }) => {
        const roof =
          start.y + ((cx.baseVal.value - start.x) * (ridge.y - start.y)) / (ridge.x - start.x);
        return [parentNode.ariaLabel, Math.round(100 * 10 ** ((roof - cy.baseVal.value) / decade))];
      });
    });
    const placed = kernels.filter(({ metrics }) => metrics.derived__pct_of_roofline);
    assert.equal(placed.length, 2);
    assert.deepEqual(
      drawn,
      placed.map(({ name, metrics }) => [name, Math.round(metrics.derived__pct_of_roofline)]),
    );

    const stalls = Object.entries(kernels[0].samples).filter(([reason]) => reason !== "selected");
    const share = Math.round(
      (100 * stalls[0][1]) / stalls.reduce((sum, [, count]) => sum + count, 0),
    );
    assert.equal(await tab.innerText(".breakdown .legend li"), `${stalls[0][0]} ${share}%`);
  }));

test("the timeline draws each stream, zooms, and names what is pointed at", () =>
  inTab({}, async (tab, open) => {
    const profile = `${recorded}/timeline.jsonl`;
    await open(pageOf("report", profile));
    await visit(tab, "#timeline");
    const picture = () => tab.$eval("canvas", (canvas) => canvas.toDataURL());
    const named = await tab.$eval("canvas", (canvas) => {
      const { left, top, width, height } = canvas.getBoundingClientRect();
      const names = new Set();
      for (let y = 40; y < height; y += 36) {
        for (let x = 0; x < width; x += 3) {
          canvas.dispatchEvent(
            new PointerEvent("pointermove", { clientX: left + x, clientY: top + y }),
          );
          names.add(document.querySelector(".pointed strong")?.textContent);
        }
      }
      return [...names];
    });
    for (const { name } of jsonOf(profile).kernels)
      assert.ok(
        named.some((each) => each?.startsWith(name)),
        `${name} is not among ${named}`,
      );
    const before = await picture();
    await tab.press("canvas", "+");
    assert.notEqual(await picture(), before);
    await tab.click('button:text("Kernels")');
    assert.equal(await picture(), before);
  }));
