import js from "@eslint/js";
import globals from "globals";

// None of these may make markup from text.
const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe", "srcdoc"];

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-eval": "error", "no-shadow": "error", "prefer-const": "error" } },
  {
    files: ["tools/page/**"],
    languageOptions: { globals: globals.browser },
    rules: { "no-restricted-properties": ["error", ...markup.map((property) => ({ property }))] },
  },
  {
    // These run in Node.js, and hand functions to the browser.
    files: ["test/**", "benchmarks/**"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
];
