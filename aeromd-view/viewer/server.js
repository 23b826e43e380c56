// Follows `aeromd view --serve` until it stops.
import { byId, fill, prose } from "./dom.js";

const PAUSE = 1000;
const STOPPED =
  "The server has stopped, so this may be out of date. Run `aeromd view --serve` again, and open the address that it prints.";

// Another program may take the port, so nothing more is sent once the server has gone.
let hasStopped = false;

/**
 * @param {string} held The data that the page came with.
 * @param {(data: import("./model.js").Data) => void} onData
 * @param {() => void} onPoll A text can change while the data stays.
 */
export async function followServer(held, onData, onPoll) {
  const banner = byId("banner", HTMLElement);
  let [version, trouble] = ["", ""];
  while (trouble !== STOPPED) {
    await new Promise((resolve) => setTimeout(resolve, PAUSE));
    if (document.hidden) continue;
    const reply = await askServer("data", { "If-None-Match": version });
    if (reply.trouble !== trouble) fill(banner, prose((trouble = reply.trouble))).hidden = !trouble;
    if (!trouble) onPoll();
    if (!reply.text) continue;
    // In the page, the data has no `<`.
    if (version || reply.text.replaceAll("<", "\\u003c") !== held) onData(JSON.parse(reply.text));
    version = reply.version;
  }
}

/**
 * @param {string} path
 * @param {Record<string, string>} headers
 */
export async function askServer(path, headers = {}) {
  /** @param {string} trouble */
  const failure = (trouble) => ({ text: "", version: "", trouble });
  if (hasStopped) return failure(STOPPED);
  try {
    const response = await fetch(path, { headers });
    const text = await response.text();
    if (response.status >= 400) return failure(text);
    return { text, version: response.headers.get("ETag") ?? "", trouble: "" };
  } catch {
    hasStopped = true;
    return failure(STOPPED);
  }
}
