// Finds kernels, findings, files and lines of source by what is typed.
import { el, fill } from "./dom.js";
import { linkTo, linkToKernel, linkToLine } from "./route.js";

/** @import { Run } from "./model.js" */
/** @typedef {{kind: string, title: string, text?: string, href: string}} Match */

const MOST_MATCHES = 50;

/**
 * @param {Run} run
 * @param {string} query
 * @returns {Generator<Match>}
 */
function* matchesIn(run, query) {
  const has = (/** @type {string} */ text) => text.toLowerCase().includes(query);
  const [, name, number] = /^(.*?)(?::(\d+)?(?::\d*)?:?)?$/s.exec(query) ?? [];
  for (const file of run.data.files) {
    const line = Number(number ?? 0);
    if (file.name.toLowerCase().includes(name) && (name || file.source))
      yield {
        kind: "file",
        title: line ? `${file.name}:${line}` : file.name,
        href: linkToLine(run, { file: file.name, line }),
      };
  }
  for (const [index, kernel] of run.data.kernels.entries())
    if (has(kernel.signature))
      yield { kind: "kernel", title: kernel.signature, href: linkToKernel(run, index) };
  for (const { kind, message, place } of run.data.findings) {
    if (!has(message) && !has(kind)) continue;
    const href = place ? linkToLine(run, place) : linkTo("overview");
    yield {
      kind: "finding",
      title: place ? `${place.file}:${place.line}` : "(no line)",
      text: message,
      href,
    };
  }
  for (const { name: file, source, lines } of run.data.files) {
    for (const [key, text] of source?.entries() ?? Object.entries(lines ?? {})) {
      const line = Number(key) + Number(Boolean(source));
      if (has(text))
        yield {
          kind: "source",
          title: `${file}:${line}`,
          text,
          href: linkToLine(run, { file, line }),
        };
    }
  }
}

/**
 * One more than are shown, if there are that many.
 * @param {Run[]} runs
 * @param {string} query
 */
function findMatches(runs, query) {
  const matches = [];
  for (const run of [...runs].reverse()) {
    for (const match of matchesIn(run, query.toLowerCase())) {
      matches.push(run.side ? { ...match, kind: `${run.side} ${match.kind}` } : match);
      if (matches.length > MOST_MATCHES) return matches;
    }
  }
  return matches;
}

/** @param {Run[]} runs */
export function searchDialog(runs) {
  const list = el("div", { class: "matches", onclick: () => dialog.close() });
  const status = el("p", { class: "note", role: "status" });
  const draw = (/** @type {Match} */ { kind, title, text, href }) =>
    el(
      "a",
      { href },
      el("span", "kind", kind),
      el("span", "name", title.slice(0, 200)),
      el("span", "dim", text?.trim().slice(0, 200)),
    );
  const update = () => {
    const query = input.value.trim();
    const matches = query ? findMatches(runs, query) : [];
    fill(list, matches.slice(0, MOST_MATCHES).map(draw));
    const count =
      matches.length > MOST_MATCHES
        ? `The first ${MOST_MATCHES} matches.`
        : `${matches.length || "Nothing"} found.`;
    fill(status, query && count);
  };
  const placeholder = "A kernel, a finding, some source, or file.cu:12";
  const input = el("input", {
    type: "text",
    placeholder,
    "aria-label": "Search",
    spellcheck: "false",
    oninput: update,
  });
  const dialog = el("dialog", { class: "search", "aria-label": "Search" }, input, list, status);
  dialog.addEventListener("keydown", (event) => {
    const stops = [input, ...list.querySelectorAll("a")];
    const at = stops.findIndex((stop) => stop === document.activeElement);
    if (event.key === "ArrowDown") stops[at + 1]?.focus();
    else if (event.key === "ArrowUp") stops[at - 1]?.focus();
    else if (event.key === "Enter" && !at) stops[1]?.click();
    else return;
    event.preventDefault();
  });
  input.addEventListener("focus", () => input.select());
  return dialog;
}
