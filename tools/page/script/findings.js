// A finding as a card: the place, the line of source, what happened, and what to try.
import { el, prose } from "./dom.js";
import { highlighted } from "./highlight.js";
import { textAt } from "./model.js";
import { kernelLink, placeLink } from "./route.js";
import { growingList } from "./table.js";

/** @import { Child } from "./dom.js" */
/** @import { Run } from "./model.js" */

const SHOWN_OTHERS = 8;

/**
 * @param {Run} run
 * @param {Finding} finding
 */
function originOf(run, { kernel, kernel_name, origin }) {
  if (kernel_name === null) return `in host code${origin}`;
  return ["in ", kernel === null ? kernel_name : kernelLink(run, kernel), origin];
}

/**
 * @param {Run} run
 * @param {Finding} finding
 */
function notesOf(run, finding) {
  const item = (/** @type {string | null | undefined} */ text, kind = "") =>
    text && el("li", kind, prose(text));
  const others = finding.others ?? [];
  const links = others.slice(0, SHOWN_OTHERS).flatMap((place) => [" ", placeLink(run, place)]);
  const rest = others.length > SHOWN_OTHERS && ` and ${others.length - SHOWN_OTHERS} more`;
  return [
    finding.is_approximate && item("the cause may be on a line nearby"),
    item(finding.evidence),
    item(finding.advice, "advice"),
    item(finding.estimate && `the kernel's speed-up is ${finding.estimate}`),
    others.length > 0 && el("li", "", "that is with the same change at", links, rest),
    item(finding.caveat),
    item(finding.accepted),
  ];
}

/**
 * @param {Run} run
 * @param {Finding} finding
 * @param {{badge?: Child, isAtLine?: boolean}} options At its line it need not repeat that.
 */
export function findingCard(run, finding, { badge, isAtLine } = {}) {
  const { place, message, speedup } = finding;
  const colon = message.indexOf(":") + 1;
  const text = place && !isAtLine && textAt(run, place)?.trim();
  const digits = Number(Number(speedup) < 9.95) + Number(Number(speedup) < 1.995);
  const gain =
    speedup && `${finding.is_coarse ? "very roughly" : "about"} ${speedup.toFixed(digits)}×`;
  return el(
    "article",
    { class: finding.is_error ? "finding error" : "finding", "data-kind": finding.kind },
    el(
      "header",
      "",
      badge,
      !isAtLine && placeLink(run, place),
      el("span", "origin", originOf(run, finding)),
      !!gain && el("span", { class: "badge", title: "The kernel's estimated speed-up" }, gain),
    ),
    el("p", "", el("strong", "", message.slice(0, colon)), prose(message.slice(colon))),
    text && el("pre", "", highlighted(text)),
    el("ul", "", notesOf(run, finding)),
  );
}

/**
 * @param {Run} run
 * @param {Finding[]} findings
 */
export function findingList(run, findings, first = 6) {
  return growingList("cards", findings, (finding) => findingCard(run, finding), first);
}
