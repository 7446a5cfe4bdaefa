// Swaps views in and out. One that is returned to is as it was left: sorted, unfolded and scrolled.
import { fill } from "./dom.js";

/** @import { Children } from "./dom.js" */

const KEPT_VIEWS = 8;

/** @param {HTMLElement} main */
export function makeStage(main) {
  /** @type {Map<string, {nodes: Node[], scrolled: number}>} */
  const kept = new Map();
  let shown = "";
  /** @param {string} role */
  const controls = (role) =>
    /** @type {HTMLElement[]} */ ([...main.querySelectorAll(`[data-focus="${role}"]`)]);
  return (/** @type {string} */ key, /** @type {() => Children} */ draw) => {
    const active = document.activeElement;
    const role = active?.getAttribute("data-focus") ?? "listing";
    const position = Math.max(
      controls(role).findIndex((control) => control === active),
      0,
    );
    // A listing changes its own address, and a chooser no longer shows what its view does.
    const isKept = shown && role === "listing" && !main.querySelector(".listing");
    kept.delete(shown);
    if (isKept) kept.set(shown, { nodes: [...main.childNodes], scrolled: main.scrollTop });
    for (const old of [...kept.keys()].slice(0, -KEPT_VIEWS)) kept.delete(old);

    const earlier = kept.get((shown = key));
    fill(main, earlier?.nodes ?? draw());
    main.scrollTop = earlier?.scrolled ?? 0;
    (controls(role).at(position) ?? controls("listing").at(0) ?? main).focus({
      preventScroll: true,
    });
  };
}
