// A list of rows of which only those in sight exist, so that its length costs nothing.
import { el } from "./dom.js";
import { HEAT_COLUMNS, heatCell, isWarm } from "./heat.js";
import { highlighted } from "./highlight.js";
import { excessOf, factsAt, textAt } from "./model.js";
import { linkToLine } from "./route.js";

/** @import { Run, Use } from "./model.js" */
/**
 * @typedef {object} Rows
 * @property {number} count
 * @property {Element} titles
 * @property {(index: number) => HTMLElement} draw
 * @property {(index: number) => boolean} isNotable
 * @property {(index: number) => void} onChoice
 */

const ROW_HEIGHT = 20;
const SPARE_ROWS = 12;
/** Browsers cut an element off at twice this or more. A longer list scrolls faster than its bar. */
const TALLEST = 8e6;

class Listing {
  /** @param {Rows} rows */
  constructor(rows) {
    this.rows = rows;
    this.chosen = -1;
    /** The rows that exist are from `first` up to `end`. */
    this.first = 0;
    this.end = 0;
    /** Each lies where it was put, counted from this one, so that scrolling paints only new rows. */
    this.base = 0;
    this.window = el("div", { class: "window", onclick: (event) => this.click(event) });
    const height = Math.min(rows.count * ROW_HEIGHT, TALLEST);
    const body = el("div", { class: "rows", style: `height:${height}px` }, this.window);
    const attributes = {
      class: "listing",
      tabindex: 0,
      role: "listbox",
      "aria-label": "Source lines",
      "data-focus": "listing",
    };
    this.element = el("div", attributes, rows.titles, body);
    this.element.addEventListener("scroll", () => this.update(), { passive: true });
    this.height = height;
    this.isPlaced = false;
    new ResizeObserver(() => this.resize()).observe(this.element);
  }

  get room() {
    return this.element.clientHeight - this.rows.titles.clientHeight;
  }

  /** The pixels of the list for each that is scrolled. */
  get scale() {
    return this.height < TALLEST
      ? 1
      : (this.rows.count * ROW_HEIGHT - this.room) / (this.height - this.room);
  }

  resize() {
    if (!this.isPlaced && this.chosen >= 0) this.reveal(this.chosen);
    this.isPlaced = true;
    this.update();
  }

  update() {
    const scrolled = this.element.scrollTop;
    const top = scrolled * this.scale;
    const first = Math.max(Math.floor(top / ROW_HEIGHT) - SPARE_ROWS, 0);
    const end = Math.min(Math.ceil((top + this.room) / ROW_HEIGHT) + SPARE_ROWS, this.rows.count);
    if (first >= this.end || end <= this.first) {
      this.window.replaceChildren();
      this.first = this.end = this.base = first;
    }
    for (; this.first < first; this.first++) this.window.firstChild?.remove();
    for (; this.end > end; this.end--) this.window.lastChild?.remove();
    while (this.first > first) this.window.prepend(this.draw(--this.first));
    while (this.end < end) this.window.append(this.draw(this.end++));
    this.window.style.top = `${scrolled - top + this.base * ROW_HEIGHT}px`;
  }

  /** @param {number} index */
  draw(index) {
    const row = this.rows.draw(index);
    row.id = `row-${index}`;
    row.style.top = `${(index - this.base) * ROW_HEIGHT}px`;
    row.setAttribute("role", "option");
    row.setAttribute("aria-selected", String(index === this.chosen));
    return row;
  }

  /** @param {Event} event */
  click(event) {
    const row = event.target instanceof Element && event.target.closest(".window > *");
    if (!row || (event instanceof MouseEvent && (event.ctrlKey || event.metaKey))) return;
    event.preventDefault();
    this.element.focus({ preventScroll: true });
    this.choose(this.first + [...this.window.children].indexOf(row));
  }

  /**
   * Scrolls a row into sight, and one that was far from it to the middle.
   * @param {number} index
   */
  reveal(index) {
    const [top, y] = [this.element.scrollTop * this.scale, index * ROW_HEIGHT];
    const nearest = Math.min(Math.max(top, y + ROW_HEIGHT - this.room), y);
    const wanted = Math.abs(nearest - top) > 2 * ROW_HEIGHT ? y - this.room / 2 : nearest;
    this.element.scrollTop = wanted / this.scale;
  }

  /** @param {number} wanted */
  choose(wanted) {
    if (!this.rows.count) return;
    this.chosen = Math.min(Math.max(wanted, 0), this.rows.count - 1);
    if (this.isPlaced) this.reveal(this.chosen);
    [...this.window.children].forEach((row, i) =>
      row.setAttribute("aria-selected", String(this.first + i === this.chosen)),
    );
    this.element.setAttribute("aria-activedescendant", `row-${this.chosen}`);
    this.rows.onChoice(this.chosen);
  }

  /**
   * Goes round to the next notable row, or with a step of -1 to the one before.
   * @param {number} step
   */
  seek(step) {
    const { count, isNotable } = this.rows;
    const start = this.chosen < 0 && step < 0 ? count : this.chosen;
    for (let i = 1; i <= count; i++) {
      const index = (start + step * i + count) % count;
      if (isNotable(index)) return this.choose(index);
    }
  }

  /** @returns {Record<string, () => void>} */
  get keys() {
    const focused = (/** @type {() => void} */ act) => () => {
      this.element.focus({ preventScroll: true });
      act();
    };
    const by = (/** @type {number} */ rows) => focused(() => this.choose(this.chosen + rows));
    const anywhere = {
      j: by(1),
      k: by(-1),
      n: focused(() => this.seek(1)),
      p: focused(() => this.seek(-1)),
    };
    if (document.activeElement !== this.element) return anywhere;
    const page = Math.floor(this.room / ROW_HEIGHT);
    const ends = { Home: by(-Infinity), End: by(Infinity) };
    return {
      ...anywhere,
      ...ends,
      ArrowDown: by(1),
      ArrowUp: by(-1),
      PageDown: by(page),
      PageUp: by(-page),
    };
  }
}

/** @type {Listing | undefined} */
let latestListing;

/** @param {Rows} rows */
export function makeListing(rows) {
  return (latestListing = new Listing(rows));
}

/** Those of the listing that is shown, if one is. */
export function listingKeys() {
  return latestListing?.element.isConnected ? latestListing.keys : {};
}

/**
 * Of a kind that has no column.
 * @param {Use[]} uses
 */
function hasOtherWaste(uses) {
  const isWasteful = (/** @type {Site} */ site) =>
    site.kind === "memory" && Boolean(site.space === "constant" ? excessOf(site) : site.collisions);
  return uses.some((use) => use.line.sites.some(isWasteful));
}

/** @param {Listing} listing */
export function seekButtons(listing) {
  const button = (
    /** @type {number} */ step,
    /** @type {string} */ text,
    /** @type {string} */ title,
  ) => el("button", { title, "aria-label": title, onclick: () => listing.seek(step) }, text);
  return el(
    "span",
    "buttons",
    button(-1, "↑", "Previous hot line (p)"),
    button(1, "↓", "Next hot line (n)"),
  );
}

/**
 * @param {Run} run
 * @param {Place} place
 * @param {number | null} kernel
 */
export function isHot(run, place, kernel) {
  const { uses, findings } = factsAt(run, place, kernel);
  return findings.length > 0 || isWarm(uses) || hasOtherWaste(uses);
}

/**
 * A line's heat, number and text.
 * @param {Run} run
 * @param {Place} place
 * @param {number | null} kernel
 */
export function lineCells(run, place, kernel) {
  const { uses, findings, gaps } = factsAt(run, place, kernel);
  const marks = [
    findings.length > 0 && ["▲", findings[0].message],
    gaps.length > 0 && ["?", `Not measured: ${gaps[0].text}`],
    hasOtherWaste(uses) && [
      "•",
      "Its lanes take turns at constant memory, or collide in an atomic",
    ],
  ];
  const [mark, meaning] = marks.find(Boolean) || [];
  const number = { class: "number", href: linkToLine(run, place, { kernel }), tabindex: -1 };
  return [
    el(
      "span",
      "margin",
      HEAT_COLUMNS.map((column) => heatCell(run, uses, column)),
      el("span", { class: "mark", title: meaning }, mark),
      el("a", number, String(place.line)),
    ),
    highlighted(textAt(run, place), run.files.get(place.file)?.data.source, place.line),
  ];
}
