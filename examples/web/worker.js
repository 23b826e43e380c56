// Holds the workspace, so that no call blocks the page.

/** @typedef {Record<string, (...texts: string[]) => string>} Host */

const glue = new URL("pkg/aeromd_web.js", import.meta.url).href;
/** @type {Promise<{Host: new (files: string) => Host}>} */
const loaded = import(glue).then(async (module) => (await module.default(), module));
/** @type {Host} */
let host;

addEventListener("message", async ({ data: [method, ...texts], ports: [reply] }) => {
  try {
    const { Host } = await loaded;
    if (method === "open") host = new Host(texts[0]);
    reply.postMessage({ json: method === "open" ? "null" : host[method](...texts) });
  } catch (error) {
    reply.postMessage({ error: String(error) });
  }
});
