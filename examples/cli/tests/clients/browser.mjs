// Starts the Chromium on the PATH, or the one that `CHROMIUM` names, with no traffic of its own.
import { execFileSync } from "node:child_process";
import process from "node:process";
import { chromium } from "playwright-core";

export function launch() {
  return chromium.launch({
    executablePath:
      process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
    // Chromium's sandbox refuses to run as root.
    chromiumSandbox: process.getuid?.() !== 0,
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--disable-background-networking",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ],
  });
}
