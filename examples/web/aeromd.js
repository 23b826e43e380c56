// The page's side of the worker, and the bridge to WebMCP.

/**
 * @typedef {{name: string, description: string, inputSchema: object}} Descriptor
 * @typedef {Descriptor & {execute: (input: object) => Promise<unknown>}} Tool
 * @typedef {{registerTool(tool: Tool, options: {signal?: AbortSignal}): unknown}} ModelContext
 */

/** @param {Record<string, string>} files Texts by path. */
export async function open(files) {
  const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  /** @type {(...message: string[]) => Promise<any>} */
  const call = (...message) =>
    new Promise((resolve, reject) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = ({ data }) =>
        data.error ? reject(new Error(data.error)) : resolve(JSON.parse(data.json));
      worker.postMessage(message, [port2]);
    });
  await call("open", JSON.stringify(files));
  return {
    /** @type {(path: string, text: string) => Promise<object>} */
    write: (path, text) => call("write", path, text),
    /** @type {() => Promise<Descriptor[]>} */
    tools: () => call("tools"),
    /** @type {(name: string, input?: object) => Promise<{text: string}>} */
    invoke: (name, input = {}) => call("invoke", name, JSON.stringify(input)),
  };
}

/**
 * Offers every tool to the browser's agent, until `signal` aborts.
 * @param {Awaited<ReturnType<typeof open>>} workspace
 * @param {ModelContext} modelContext
 * @param {AbortSignal} [signal]
 * @param {{sendOnce?: boolean}} [options] `sendOnce` leaves out `text`, which repeats `data`.
 */
export async function offer(workspace, modelContext, signal, { sendOnce = false } = {}) {
  for (const tool of await workspace.tools()) {
    // A failure is an envelope too, since a rejection's reason never reaches the agent.
    const execute = async (/** @type {object} */ input) => {
      /** @type {{text?: string}} */
      const envelope = await workspace.invoke(tool.name, input);
      if (sendOnce) delete envelope.text;
      return envelope;
    };
    await modelContext.registerTool({ ...tool, execute }, { signal });
  }
}
