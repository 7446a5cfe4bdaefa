// node page.js PAGE RUNS: prints "NAME FIGURE" for each run, each in a new browser.
import { pathToFileURL } from "node:url";
import { startBrowser } from "../../test/page/browser.js";

const [page, runs] = [pathToFileURL(process.argv[2]), Number(process.argv[3])];
const FRAMES = 300;
/** Six rows a frame, as in a quick turn of the wheel. */
const PIXELS_A_FRAME = 120;

/**
 * Prints the seconds until the element is there, and a frame has been drawn with it.
 * @param {import("playwright-core").Page} tab
 * @param {string} name
 * @param {string} selector
 * @param {() => Promise<unknown>} act
 */
async function time(tab, name, selector, act) {
  const start = performance.now();
  await act();
  await tab.waitForFunction((wanted) => document.querySelector(wanted), selector);
  await tab.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
  console.log(name, (performance.now() - start) / 1000);
}

/**
 * The milliseconds between frames, while the listing moves up by so much in each.
 * @param {import("playwright-core").Page} tab
 * @param {number} pixels
 * @param {number} count
 * @returns {Promise<number[]>}
 */
function frames(tab, pixels, count) {
  return tab.$eval(
    ".listing",
    async (listing, [step, wanted]) => {
      const times = [];
      while (times.length <= wanted) {
        times.push(await new Promise(requestAnimationFrame));
        listing.scrollTop -= step;
      }
      return times.slice(1).map((now, i) => now - times[i]);
    },
    [pixels, count],
  );
}

/** @param {number[]} gaps */
function rateOf(gaps) {
  return (1000 * gaps.length) / gaps.reduce((sum, gap) => sum + gap);
}

for (let run = 0; run < runs; run++) {
  const browser = await startBrowser();
  const newTab = () => browser.newPage({ viewport: { width: 1400, height: 900 }, offline: true });
  let tab = await newTab();
  await time(tab, "overview", ".finding", () => tab.goto(`${page}`));
  await time(tab, "lines", "td .heat", () => tab.keyboard.press("3"));
  await tab.keyboard.press("/");
  await time(tab, "search", ".matches a", () => tab.keyboard.insertText("sum_49999 "));
  await tab.close();

  tab = await newTab();
  const line = "#source?file=src/solver_0.cu&line=49000";
  await time(tab, "source", '[data-line="49000"]', () => tab.goto(page + line));
  const idle = rateOf(await frames(tab, 0, 60));
  const gaps = await frames(tab, PIXELS_A_FRAME, FRAMES);
  await tab.waitForSelector(`[data-line="${49000 - (FRAMES * PIXELS_A_FRAME) / 20}"]`);
  console.log("idle", idle);
  console.log("rate", rateOf(gaps));
  console.log("late", (100 * gaps.filter((gap) => gap > 1500 / idle).length) / gaps.length);
  await browser.close();
}
