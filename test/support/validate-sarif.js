// Validates SARIF logs against the 2.1.0 schema, and against rules of the specification that the
// schema cannot state. It prints each problem, and exits with 1 if there is one.
//
//   node test/support/validate-sarif.js LOG...      # without a LOG, it reads stdin
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const require = createRequire(import.meta.url);
const Ajv = require("ajv");

/**
 * @typedef {object} Result
 * @property {string} ruleId
 * @property {number} ruleIndex
 * @property {{text: string}} message
 * @property {{physicalLocation?: object}[]} [locations]
 * @property {{id: number}[]} [relatedLocations]
 *
 * @typedef {object} Run
 * @property {{driver: {rules: {id: string}[]}}} tool
 * @property {Result[]} results
 */

const ajv = new Ajv({ schemaId: "auto", allErrors: true, format: "full" });
ajv.addMetaSchema(require("ajv/lib/refs/json-schema-draft-04.json"));
const validate = ajv.compile(require("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"));

/**
 * @param {Run} run
 * @param {Result} result
 * @returns {string[]}
 */
function problemsOfResult(run, result) {
  const problems = [];
  if (run.tool.driver.rules[result.ruleIndex]?.id !== result.ruleId) {
    problems.push("has the index of another rule");
  }
  if (!result.locations?.[0]?.physicalLocation) problems.push("has no location");
  const text = result.message.text.replace(/\\.|\{\{|\}\}/g, "");
  if (/[{}]/.test(text)) problems.push("has a brace that is not doubled");
  const ids = (result.relatedLocations ?? []).map(({ id }) => String(id));
  for (const [, target] of text.matchAll(/\]\(([^)]*)\)/g)) {
    if (!ids.includes(target)) problems.push(`links to ${target}, which is no related location`);
  }
  return problems.map((problem) => `a result of ${result.ruleId} ${problem}`);
}

/**
 * @param {{runs: Run[]}} log
 * @returns {string[]}
 */
function problemsOfLog(log) {
  if (!validate(log)) {
    return (validate.errors ?? []).map(({ dataPath, message }) => `${dataPath} ${message}`);
  }
  return log.runs.flatMap((run) => run.results.flatMap((result) => problemsOfResult(run, result)));
}

const paths = process.argv.slice(2);
for (const path of paths.length ? paths : [0]) {
  for (const problem of problemsOfLog(JSON.parse(readFileSync(path, "utf8")))) {
    console.log(`${path || "stdin"}: ${problem}`);
    process.exitCode = 1;
  }
}
