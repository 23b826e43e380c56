// The way to the engine. It takes one message at a time.
import { host } from "./engine.js";

/**
 * @typedef {import("./engine.js").Result} Result
 * @typedef {{send(message: import("./engine.js").Start | import("./engine.js").Attempt): Promise<Result>,
 *   close(): void}} Connection
 */

/**
 * @param {boolean} usesWorker
 * @returns {Connection}
 */
export function connect(usesWorker) {
  if (!usesWorker) {
    const send = host();
    return { send, close: () => void send(null) };
  }
  /** @type {(result: Result) => void} */
  let finish = () => {};
  /** @type {Result | undefined} */
  let ending;
  const end = (/** @type {Result} */ result) => finish((ending ??= result));
  const worker = start(
    (result) => finish(result),
    (cause) => end({ crash: cause }),
  );
  return {
    send: (message) =>
      new Promise((resolve) => {
        finish = resolve;
        if (ending) resolve(ending);
        else worker.post(message);
      }),
    close() {
      end({ refusal: "the workspace is closed; open it again" });
      worker.stop();
    },
  };
}

/**
 * @param {(result: Result) => void} onResult
 * @param {(cause: string) => void} onFailure
 * @returns {{post(message: object): void, stop(): void}}
 */
function start(onResult, onFailure) {
  const threads = globalThis.process?.getBuiltinModule?.("node:worker_threads");
  if (!threads) {
    const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }) => onResult(data);
    worker.onerror = ({ message }) => onFailure(message ?? "its worker could not be loaded");
    return { post: (message) => worker.postMessage(message), stop: () => worker.terminate() };
  }
  const worker = new threads.Worker(new URL("./worker.js", import.meta.url), { execArgv: [] });
  // An idle workspace does not keep the process alive.
  worker.on("message", (result) => (worker.unref(), onResult(result)));
  worker.on("error", (error) => onFailure(`${error}`));
  return {
    post: (message) => (worker.ref(), worker.postMessage(message)),
    stop: () => void worker.terminate(),
  };
}
