// What the page draws for one request costs what the probes counted for it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { addressesOf, sectorsOf, wavefrontsOf } from "../../tools/page/script/requests.js";
import { dataOf, pageOf, runOnCpu } from "./support.js";

test("the drawn sectors and wavefronts of the test patterns are the counted ones", () => {
  const { kernels } = dataOf(pageOf("report", runOnCpu("patterns", "--exact"))).runs[0];
  const sites = kernels.flatMap(({ name, lines }) =>
    lines.flatMap((line) => line.sites.map((site) => ({ name, ...site }))),
  );
  const drawn = sites.filter((site) => site.kind === "memory" && site.warp);
  const differing = drawn.filter((site) => {
    const lanes = addressesOf(site.warp);
    const cost =
      site.space === "shared" ? wavefrontsOf(lanes, site).count : sectorsOf(lanes, site).length;
    return cost * site.executions !== site.transactions;
  });
  assert.ok(drawn.length >= 20, `only ${drawn.length} have a warp`);
  // The warps of these kernels differ from one another.
  const uneven = ["b_ragged_loop", "g_gather", "g_tail", "g_tail"];
  assert.deepEqual(differing.map(({ name }) => name).sort(), uneven);
});
