// Makes elements. Text becomes text nodes and is never parsed, so nothing in a profile is markup.

/** @typedef {Node | string | null | undefined | false} Child */
/** @typedef {Child | Child[]} Children */
/** @typedef {Record<string, string | number | boolean | null | undefined | EventListener>} Attributes */

// Controls, and the marks that would reorder the text around them.
const UNPRINTABLE = /[^\P{Cc}\t]|\p{Bidi_Control}|[\u2028\u2029]/gu;

/** @param {string} text */
export function printable(text) {
  return text.replace(UNPRINTABLE, "\ufffd");
}

/** @param {Children[]} children */
function toNodes(children) {
  return children
    .flat()
    .flatMap((child) => (child ? [typeof child === "string" ? printable(child) : child] : []));
}

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes A name that starts with "on" takes a listener.
 * @param {Children[]} children
 */
function furnish(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value === true) element.setAttribute(name, "");
    else if (value || value === 0) element.setAttribute(name, printable(String(value)));
  }
  for (const node of toNodes(children)) element.append(node);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes | string} attributes A string is the class.
 * @param {Children[]} children
 */
export function el(tag, attributes, ...children) {
  const given = typeof attributes === "string" ? { class: attributes } : attributes;
  return furnish(document.createElement(tag), given, children);
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Attributes} attributes
 * @param {Children[]} children
 */
export function svg(tag, attributes, ...children) {
  return furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @param {Element} element
 * @param {Children[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren();
  furnish(element, {}, children);
}

/**
 * Text in which `this` is code, as in messages.
 * @param {string} text
 * @returns {Child[]}
 */
export function prose(text) {
  return text.split(/`([^`]+)`/).map((part, i) => (i % 2 ? el("code", "", part) : part));
}

/**
 * A box that is drawn again whenever its width changes.
 * @param {(width: number) => Children} draw
 */
export function responsive(draw) {
  const box = el("div", "responsive");
  let drawn = 0;
  const redraw = () => {
    if (box.clientWidth === drawn || !(drawn = box.clientWidth)) return;
    const drawing = draw(drawn);
    if (drawing !== box.firstChild) fill(box, drawing);
  };
  new ResizeObserver(() => requestAnimationFrame(redraw)).observe(box);
  return box;
}

/**
 * A part that is made only once it is unfolded.
 * @param {Children} summary
 * @param {() => Children} make
 */
export function folded(summary, make) {
  const body = el("div", "");
  const details = el("details", "", el("summary", "", summary), body);
  details.addEventListener("toggle", () => fill(body, make()), { once: true });
  return details;
}

/**
 * @param {string} title
 * @param {Children[]} children
 */
export function section(title, ...children) {
  return el("section", "", el("h2", "", title), ...children);
}

/** @param {string} text */
export function note(text) {
  return el("p", "note", prose(text));
}

/** @param {string} text */
export function warning(text) {
  return el("p", "warning", prose(text));
}

/**
 * Stands where there is nothing to show, and says why.
 * @param {string} text
 */
export function absence(text) {
  return el("p", "absence", prose(text));
}

/** @param {[label: string, value: string, remark?: string][]} figures */
export function tiles(figures) {
  const tile = (/** @type {(typeof figures)[0]} */ [label, value, remark]) =>
    el("div", "", el("dt", "", label), el("dd", "", value, remark && el("small", "", remark)));
  return el("dl", "tiles", figures.map(tile));
}

/** @param {[className: string, label: string][]} entries */
export function legend(entries) {
  const entry = (/** @type {string[]} */ [kind, label]) =>
    el("li", "", el("span", `swatch ${kind}`), label);
  return el("ul", "legend", entries.map(entry));
}

/**
 * @param {string} label
 * @param {[value: string, text: string][]} options
 * @param {string} chosen
 * @param {(value: string) => void} choose
 */
export function chooser(label, options, chosen, choose) {
  const select = el(
    "select",
    { "data-focus": label, onchange: () => choose(select.value) },
    options.map(([value, text]) => el("option", { selected: value === chosen }, text)),
  );
  options.forEach(([value], i) => (select.options[i].value = value));
  return el("label", "chooser", el("span", "", label), select);
}
