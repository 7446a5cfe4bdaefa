// Makes profiles and pages, and opens them offline.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { resolve } from "node:path";
import { after } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { startBrowser } from "./browser.js";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const recorded = `${root}/test/profiles/v1`;
export const VIEWS = ["overview", "source", "lines", "kernel", "memory", "hardware", "timeline"];
export const NARROW = { viewport: { width: 360, height: 740 } };

const build = resolve(process.argv[2] ?? `${root}/build`);
const scratch = mkdtempSync(`${tmpdir()}/warptally-page-`);
const browser = await startBrowser();
let files = 0;

export async function finish() {
  await browser.close();
  rmSync(scratch, { recursive: true });
}

function warptally(words, program = "test/unit/warptally-sanitized") {
  return execFileSync(`${build}/${program}`, words, { encoding: "utf8", stdio: "pipe" });
}

const profiles = new Map();

export function runOnCpu(name, ...options) {
  const path = `${scratch}/${name}.jsonl`;
  const words = [
    "run",
    "--device",
    "cpu",
    ...options,
    "-o",
    path,
    "--",
    `${build}/programs/${name}`,
  ];
  if (!profiles.has(name)) profiles.set(name, warptally(words, "bin/warptally"));
  return path;
}

export function saved(text) {
  const path = `${scratch}/${++files}.jsonl`;
  writeFileSync(path, text);
  return path;
}

/** A copy of a profile in which `change` has seen each key and value. */
export function rewritten(path, change) {
  const records = readFileSync(path, "utf8").trim().split("\n");
  return saved(records.map((record) => `${JSON.stringify(JSON.parse(record, change))}\n`).join(""));
}

export function pageOf(command, ...words) {
  const path = `${scratch}/${++files}.html`;
  warptally([command, "--format", "html", "-o", path, ...words]);
  return path;
}

export function jsonOf(profile) {
  return JSON.parse(warptally(["report", "--format", "json", profile]));
}

export function dataOf(path) {
  return JSON.parse(/"application\/json">(.*?)<\/script>/s.exec(readFileSync(path, "utf8"))[1]);
}

/** Runs `use` on a tab with no network. It fails if the page logs anything or asks for a file. */
export async function inTab(options, use) {
  const context = await browser.newContext({
    offline: true,
    viewport: { width: 1400, height: 900 },
    ...options,
  });
  const tab = await context.newPage();
  const problems = [];
  tab.setDefaultTimeout(20000);
  tab.on("console", (message) => problems.push(message.text()));
  tab.on("pageerror", (error) => problems.push(error.stack));
  tab.on("request", (request) => request.isNavigationRequest() || problems.push(request.url()));
  const open = (path, route = "") => tab.goto(pathToFileURL(path) + route);
  try {
    await use(tab, open);
  } finally {
    await context.close();
    assert.deepEqual(problems, []);
  }
}

/** Goes to a view, waits until its charts are drawn, and gives its text. */
export function visit(tab, route) {
  return tab.evaluate(
    async (hash) => {
      location.hash = hash;
      await new Promise((done) => addEventListener("hashchange", done, { once: true }));
      do await new Promise(requestAnimationFrame);
      while (
        document.querySelector(".responsive:empty, .rows:not([style='height:0px']) .window:empty")
      );
      return document.querySelector("main").innerText;
    },
    `${route}${route.includes("?") ? "&" : "?"}visit=${++files}`,
  );
}

export function attributesOf(tab, selector, name) {
  return tab.$$eval(
    selector,
    (found, wanted) => found.map((each) => each.getAttribute(wanted)),
    name,
  );
}

export function clickLine(tab, line) {
  return tab.click(`.listing [data-line="${line}"] .code`, { position: { x: 4, y: 4 } });
}

export function lineWith(path, text) {
  return (
    readFileSync(path, "utf8")
      .split("\n")
      .findIndex((line) => line.includes(text)) + 1
  );
}

after(finish);
