// Holds a workspace, so that no call blocks its host.
import { host } from "./engine.js";

const answer = host();
const port = globalThis.process?.getBuiltinModule?.("node:worker_threads").parentPort;
if (port) port.on("message", async (message) => port.postMessage(await answer(message)));
else addEventListener("message", async ({ data }) => postMessage(await answer(data)));
