// Starts Chromium, for the tests and the benchmark. CHROMIUM names it if it is not on the PATH.
import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";

export function startBrowser() {
  const find = "command -v chromium || command -v chromium-browser || command -v google-chrome";
  const executablePath =
    process.env.CHROMIUM ?? execFileSync("sh", ["-c", find], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath });
}
