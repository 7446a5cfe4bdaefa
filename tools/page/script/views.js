// The views of a report, and those of a diff.
import { diffKernelView, diffOverview, sideBySide } from "./diff.js";
import { diffSourceView } from "./diff_source.js";
import { kernelView } from "./kernel.js";
import { linesView } from "./lines.js";
import { memoryView } from "./memory.js";
import { indexFrom } from "./model.js";
import { overview } from "./overview.js";
import { rooflineSection } from "./roofline.js";
import { sourceView } from "./source.js";
import { stallSection } from "./stalls.js";
import { timelineView } from "./timeline.js";

/** @import { Comparison } from "./diff.js" */
/** @import { Children } from "./dom.js" */
/** @import { Run } from "./model.js" */
/**
 * @typedef {object} View
 * @property {string} name
 * @property {string} title
 * @property {(run: Run, settings: URLSearchParams) => Children} ofRun
 * @property {(comparison: Comparison, settings: URLSearchParams) => Children} [ofDiff] Without it, a diff shows each run's.
 */

/** @type {View[]} */
export const VIEWS = [
  { name: "overview", title: "Overview", ofRun: overview, ofDiff: diffOverview },
  { name: "source", title: "Source", ofRun: sourceView, ofDiff: diffSourceView },
  { name: "lines", title: "Lines", ofRun: linesView },
  {
    name: "kernel",
    title: "Kernels",
    ofRun: (run, settings) =>
      kernelView(run, indexFrom(settings.get("kernel"), run.data.kernels.length) ?? 0),
    ofDiff: diffKernelView,
  },
  { name: "memory", title: "Memory", ofRun: memoryView },
  {
    name: "hardware",
    title: "Hardware",
    ofRun: (run) => [rooflineSection(run), stallSection(run)],
  },
  { name: "timeline", title: "Timeline", ofRun: timelineView },
];

/**
 * @param {View} view
 * @param {Run[]} runs
 * @param {Diff | undefined} diff
 * @param {URLSearchParams} settings
 */
export function drawView({ ofRun, ofDiff }, runs, diff, settings) {
  if (!diff) return ofRun(runs[0], settings);
  return ofDiff
    ? ofDiff({ runs, diff }, settings)
    : sideBySide({ runs, diff }, (run) => ofRun(run, settings));
}
