// The address says what is shown, as in #source?file=x.cu&line=12, so that any view can be linked to.
import { el } from "./dom.js";

/** @import { Run } from "./model.js" */
/** @typedef {Record<string, string | number | null | undefined>} Settings */

export function currentRoute() {
  const [, view, query] = /^#?([^?]*)\??(.*)$/s.exec(location.hash) ?? [];
  return { view, settings: new URLSearchParams(query) };
}

/**
 * @param {string} view
 * @param {Settings} settings
 */
export function linkTo(view, settings = {}) {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(settings))
    if (value || value === 0) query.set(name, String(value));
  return `#${view}${String(query) && "?"}${query}`;
}

/**
 * Shows the same view with other settings.
 * @param {Settings} settings
 */
export function adjustRoute(settings) {
  const route = currentRoute();
  location.hash = linkTo(route.view, { ...Object.fromEntries(route.settings), ...settings });
}

/**
 * @param {Run} run
 * @param {Place} place
 * @param {Settings} more
 */
export function linkToLine(run, place, more = {}) {
  return linkTo("source", { run: run.side, file: place.file, line: place.line, ...more });
}

/**
 * @param {Run} run
 * @param {Place | MaybePlace | null} place
 * @param {Settings} more
 */
export function placeLink(run, place, more = {}) {
  if (!place || place.file === null || place.line === null) return el("span", "dim", "(no line)");
  const known = { file: place.file, line: place.line };
  const name = `${known.file}:${known.line}`;
  return run.files.has(known.file)
    ? el("a", { class: "place", href: linkToLine(run, known, more) }, name)
    : el("span", "place", name);
}

/**
 * @param {Run} run
 * @param {number} index
 */
export function linkToKernel(run, index) {
  return linkTo("kernel", { run: run.side, kernel: index });
}

/**
 * @param {Run} run
 * @param {number} index
 */
export function kernelLink(run, index) {
  const { name, signature } = run.data.kernels[index];
  return el("a", { class: "name", href: linkToKernel(run, index), title: signature }, name);
}
