// Colours CUDA C++, a line at a time.
import { el } from "./dom.js";

/** A line is cut here, since a browser takes seconds to lay out a very long one. */
export const LONGEST_SHOWN = 1000;

const KEYWORDS = new Set(
  `alignas alignof asm auto break case catch class concept const const_cast consteval constexpr
  continue decltype default delete do dynamic_cast else enum explicit extern false for friend goto
  if inline mutable namespace new noexcept nullptr operator private protected public register
  reinterpret_cast requires return sizeof static static_assert static_cast struct switch template
  this throw true try typedef typename union using virtual volatile while`.split(/\s+/),
);
const TYPE =
  /^(?:bool|void|signed|unsigned|half2?|dim3|size_t|u?int\d+_t|u?(?:char|short|int|long|longlong|float|double)[1-4]?)$/;
const BUILT_IN = /^(?:__\w+|threadIdx|blockIdx|blockDim|gridDim|warpSize)$/;
// In order: a comment, a string or character, a directive, a number, a word.
const TOKEN =
  /(\/\/.*|\/\*.*?(?:\*\/|$))|("(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.)*'?)|(^\s*#\s*\w+)|(\.?\d(?:[eEpP][+-]|[\w.'])*)|[A-Za-z_]\w*/gs;

/** @param {RegExpMatchArray} match */
function classOf([word, comment, string, directive, number]) {
  if (comment) return "comment";
  if (string) return "string";
  if (number) return "number";
  if (directive || KEYWORDS.has(word)) return "keyword";
  if (TYPE.test(word)) return "type";
  return BUILT_IN.test(word) ? "built-in" : "";
}

/**
 * Calls `take` with each piece, and returns whether the line ends inside a comment.
 * @param {string} text
 * @param {boolean} startsInComment
 * @param {(piece: string, kind: string) => void} take
 */
function scan(text, startsInComment, take) {
  const opening = startsInComment ? "/*" : "";
  const whole = opening + text;
  let at = opening.length;
  let isOpen = false;
  for (const match of whole.matchAll(TOKEN)) {
    const kind = classOf(match);
    const end = match.index + match[0].length;
    isOpen = match[0].startsWith("/*") && (match[0].length < 4 || !match[0].endsWith("*/"));
    if (!kind) continue;
    take(whole.slice(at, match.index), "");
    take(whole.slice(Math.max(at, match.index), end), kind);
    at = end;
  }
  take(whole.slice(at), "");
  return isOpen;
}

/** @type {WeakMap<string[], boolean[]>} */
const commentStarts = new WeakMap();

/**
 * @param {string[]} source
 * @param {number} index
 */
function isInComment(source, index) {
  const starts = commentStarts.get(source) ?? [false];
  commentStarts.set(source, starts);
  for (let i = starts.length - 1; i < Math.min(index, source.length); i++) {
    const mayChange = source[i].includes(starts[i] ? "*/" : "/*");
    starts.push(mayChange ? scan(source[i].slice(0, 1 << 16), starts[i], () => {}) : starts[i]);
  }
  return starts[index] ?? false;
}

/**
 * @param {string | undefined} text
 * @param {string[]} [source] The file that it is of, with its line's number.
 */
export function highlighted(text, source, line = 1) {
  if (text === undefined) return el("code", "code dim", "(the profile does not hold this line)");
  /** @type {(string | Element)[]} */
  const pieces = [];
  scan(
    text.slice(0, LONGEST_SHOWN),
    source ? isInComment(source, line - 1) : false,
    (piece, kind) => pieces.push(kind ? el("span", kind, piece) : piece),
  );
  const cut = text.length - LONGEST_SHOWN;
  return el("code", "code", pieces, cut > 0 && el("span", "dim", ` … ${cut} more characters`));
}
