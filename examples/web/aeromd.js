// The package's entry.
import { connect } from "./connection.js";
import { Driver } from "./driver.js";
import { filesInMemory } from "./memory.js";
import { Workspace } from "./workspace.js";

export { WorkspaceError } from "./driver.js";
export { mount } from "./viewer.js";
export { filesInMemory, Workspace };

/**
 * Opens some roots, or texts by path. It reads nothing until a question needs it.
 * @param {import("./host.js").Root[] | Record<string, string>} files
 * @param {import("./host.js").Options} options
 */
export async function open(files, options = {}) {
  const roots = Array.isArray(files)
    ? files
    : [{ uri: "file:///workspace", files: filesInMemory(files) }];
  const driver = new Driver(connect(options.worker ?? true), roots, options);
  await driver.start();
  return new Workspace(driver);
}

/**
 * Offers every read-only tool to the browser's agent, until `signal` aborts.
 * @param {Pick<Workspace, "tools" | "invoke">} workspace
 * @param {import("./host.js").ModelContext} modelContext
 * @param {AbortSignal} [signal]
 * @param {{sendOnce?: boolean}} [options] `sendOnce` leaves out `text`, which repeats `data`.
 */
export async function offer(workspace, modelContext, signal, { sendOnce = false } = {}) {
  for (const tool of (await workspace.tools()).filter((it) => it.annotations.readOnlyHint)) {
    // A failure is an envelope too, since a rejection's reason never reaches the agent.
    const execute = async (/** @type {object} */ input) => {
      /** @type {{ok: boolean, text?: string}} */
      const envelope = await workspace.invoke(tool.name, input);
      if (sendOnce) delete envelope.text;
      return envelope;
    };
    await modelContext.registerTool({ ...tool, execute }, { signal });
  }
}
