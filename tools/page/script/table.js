// Tables that sort by any column, and lists that grow on request.
import { el, fill } from "./dom.js";
import { formatCount } from "./format.js";

/** @import { Children } from "./dom.js" */
/**
 * @template Row
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: Row) => Children} cell
 * @property {(row: Row) => number | string | null} [key] To sort by; null sorts last.
 * @property {string} [kind] A class; "text" for one that is not of numbers.
 * @property {string} [meaning]
 */

const collator = new Intl.Collator("en", { numeric: true });

/**
 * Puts the first items into `box`, and gives a button that adds more of them.
 * @template Item
 * @param {Element} box
 * @param {Item[]} items
 * @param {(item: Item) => Element} draw
 * @param {number} first
 */
function grow(box, items, draw, first) {
  let shown = 0;
  const button = el("button", { class: "more", onclick: () => addMore() });
  const addMore = () => {
    const next = shown;
    add(Math.max(4 * shown, 50));
    box.children[next].setAttribute("tabindex", "-1");
    /** @type {HTMLElement} */ (box.children[next]).focus({ preventScroll: true });
  };
  const add = (/** @type {number} */ count) => {
    for (const item of items.slice(shown, (shown += Math.min(count, 2000)))) box.append(draw(item));
    button.hidden = shown >= items.length;
    fill(button, `Show more (${formatCount(Math.max(items.length - shown, 0))} left)`);
  };
  add(first);
  return button;
}

/**
 * @template Item
 * @param {string} kind
 * @param {Item[]} items
 * @param {(item: Item) => Element} draw
 * @param {number} first How many it starts with.
 */
export function growingList(kind, items, draw, first) {
  const box = el("div", kind);
  return el("div", "", box, grow(box, items, draw, first));
}

/**
 * @template Row
 * @param {Row[]} rows
 * @param {NonNullable<Column<Row>["key"]>} key
 * @param {number} sign
 */
function sortedBy(rows, key, sign) {
  const keyed = rows.map((row) => ({ row, by: key(row) }));
  keyed.sort(({ by: left }, { by: right }) => {
    if (left === null || right === null) return Number(left === null) - Number(right === null);
    if (typeof left === "number" && typeof right === "number") return sign * (left - right);
    return sign * collator.compare(String(left), String(right));
  });
  return keyed.map(({ row }) => row);
}

/**
 * @template Row
 * @param {(Column<Row> | false)[]} wanted
 * @param {Row[]} rows In the order that it starts with.
 * @param {number} first How many rows it starts with.
 */
export function table(wanted, rows, first = 50) {
  const columns = wanted.filter((column) => column !== false);
  const body = el("tbody", "");
  const footer = el("div", "");
  const drawRow = (/** @type {Row} */ row) =>
    el(
      "tr",
      "",
      columns.map((column) => el("td", column.kind ?? "", column.cell(row))),
    );
  const show = (/** @type {Row[]} */ ordered) => {
    fill(body);
    fill(footer, grow(body, ordered, drawRow, first));
  };
  const titles = columns.map(({ title, key, kind, meaning }) => {
    const cell = el("th", { scope: "col", class: kind, title: meaning });
    const sort = () => {
      const now = cell.getAttribute("aria-sort");
      const ascends = now ? now === "descending" : Boolean(kind?.includes("text"));
      for (const other of titles) other.removeAttribute("aria-sort");
      cell.setAttribute("aria-sort", ascends ? "ascending" : "descending");
      if (key) show(sortedBy(rows, key, ascends ? 1 : -1));
    };
    fill(cell, key ? el("button", { onclick: sort }, title) : title);
    return cell;
  });
  show(rows);
  const grid = el("table", "", el("thead", "", el("tr", "", titles)), body);
  return el("div", "", el("div", "table", grid), footer);
}

/**
 * A column of numbers, some of which may not have been measured.
 * @template Row
 * @param {string} title
 * @param {(row: Row) => number | null | undefined} value
 * @param {(value: number) => string} format
 * @param {Partial<Column<Row>>} more
 * @returns {Column<Row>}
 */
export function numberColumn(title, value, format, more = {}) {
  const key = (/** @type {Row} */ row) => value(row) ?? null;
  const cell = (/** @type {Row} */ row) => {
    const number = key(row);
    return number === null
      ? el("span", { class: "dim", title: "not measured" }, "–")
      : format(number);
  };
  return { title, key, cell, ...more };
}
