// The frame around the views: heading, tabs and keys.
import { el, fill, printable } from "./dom.js";
import { listingKeys } from "./listing.js";
import { indexRun } from "./model.js";
import { describeRun } from "./overview.js";
import { currentRoute, linkTo } from "./route.js";
import { searchDialog } from "./search.js";
import { makeStage } from "./stage.js";
import { startTheme, switchTheme } from "./theme.js";
import { VIEWS, drawView } from "./views.js";

/** @param {string} writer */
function helpDialog(writer) {
  const keys = [
    [`1 to ${VIEWS.length}`, "go to a view"],
    ["/", "search"],
    ["j, k", "the next line of source, or the one before; the arrows too"],
    ["n, p", "the next hot line, or the one before"],
    ["+, -, ←, →", "zoom and move the timeline, once it has the focus"],
    ["t", "light or dark"],
    ["?", "this list"],
  ];
  const row = (/** @type {string[]} */ [key, what]) =>
    el("div", "", el("dt", "", el("kbd", "", key)), el("dd", "", what));
  return el(
    "dialog",
    { class: "help", "aria-label": "Keys" },
    el("h2", "", "Keys"),
    el("dl", "", keys.map(row)),
    el(
      "p",
      "note",
      `The address is a link to the view and the line that are shown. Written by warptally ${writer}.`,
    ),
    el("form", { method: "dialog" }, el("button", "", "Close")),
  );
}

/** @param {PageData} page */
function subjectOf({ runs, diff, pattern }) {
  const [name, about] = diff
    ? [diff.paths.join(" → "), ""]
    : [runs[0].command ?? "", describeRun(runs[0])];
  return {
    name,
    about: pattern === null ? about : `${about}${about && "; "}only kernels that match ${pattern}`,
  };
}

/** @param {Record<string, () => void>} actions */
function listenForKeys(actions) {
  addEventListener("keydown", (event) => {
    const isTyping =
      event.target instanceof Element && event.target.closest("input, select, dialog");
    const action = { ...actions, ...listingKeys() }[event.key];
    if (!action || isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  });
}

/** @param {PageData} page */
function startPage(page) {
  const runs = page.runs.map((data, side) =>
    indexRun(data, page.diff ? (side ? "new" : "old") : null, page),
  );
  const { name, about } = subjectOf(page);
  const [search, help] = [searchDialog(runs), helpDialog(page.writer)];
  for (const dialog of [search, help])
    dialog.addEventListener("click", ({ target }) => target === dialog && dialog.close());
  const tabs = VIEWS.map((view) => el("a", { href: linkTo(view.name) }, view.title));
  const main = el("main", { tabindex: -1 });
  const actions = { "/": () => search.showModal(), t: switchTheme, "?": () => help.showModal() };
  const button = (
    /** @type {keyof actions} */ key,
    /** @type {string} */ text,
    /** @type {string} */ label,
  ) =>
    el("button", { onclick: actions[key], title: `${label} (${key})`, "aria-label": label }, text);
  const buttons = el(
    "span",
    "buttons",
    button("/", "Search", "Search"),
    button("t", "◐", "Light or dark"),
    button("?", "?", "Keys"),
  );
  const heading = el(
    "h1",
    { title: `${name} ${about}` },
    el("span", "brand", "warptally"),
    el("code", "", name),
    " ",
    el("span", "dim", about),
  );
  fill(
    document.body,
    el("header", "top", heading, buttons, el("nav", { "aria-label": "Views" }, tabs)),
    main,
    search,
    help,
  );

  const stage = makeStage(main);
  const show = () => {
    const { view: wanted, settings } = currentRoute();
    const index = Math.max(
      VIEWS.findIndex((view) => view.name === wanted),
      0,
    );
    tabs.forEach((tab, i) => tab.setAttribute("aria-current", String(i === index && "page")));
    tabs[index].scrollIntoView({ inline: "nearest" });
    document.title = printable(`${VIEWS[index].title} · ${name.slice(0, 100)} · warptally`);
    stage(`${index} ${settings}`, () => drawView(VIEWS[index], runs, page.diff, settings));
  };
  addEventListener("hashchange", show);
  listenForKeys({
    ...actions,
    ...Object.fromEntries(tabs.map((tab, i) => [i + 1, () => tab.click()])),
  });
  show();
}

/** @returns {PageData | null} */
function readData() {
  try {
    return JSON.parse(document.getElementById("data")?.textContent ?? "");
  } catch {
    return null;
  }
}

startTheme();
const pageData = readData();
if (pageData) startPage(pageData);
else
  fill(
    document.body,
    el("p", "warning", "This report is damaged. `warptally report --format html` writes it again."),
  );
