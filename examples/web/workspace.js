import { WorkspaceError } from "./driver.js";

/**
 * @typedef {import("./tools.js").Tools} Tools
 * @typedef {import("./host.js").Delta} Delta
 * @typedef {import("./host.js").Message} Message
 */

/** The Language Server Protocol's numbers for errors. */
const [REQUEST_CANCELLED, REQUEST_FAILED] = [-32800, -32803];

/** One live model of some roots. Calls take effect in the order that they are made. */
export class Workspace {
  #driver;
  /** @type {Set<() => void>} */
  #listeners = new Set();

  /** @param {import("./driver.js").Driver} driver Use `open` to get a workspace. */
  constructor(driver) {
    this.#driver = driver;
  }

  /** @returns {Promise<import("./host.js").Descriptor[]>} */
  tools() {
    return this.#driver.call({ call: "tools" });
  }

  /**
   * Calls a tool. A failure is an envelope too, so this never rejects.
   * @template {keyof Tools} Name
   * @param {Name} name
   * @param {Tools[Name]["input"]} [input]
   * @param {{signal?: AbortSignal}} options
   * @returns {Promise<import("./host.js").Envelope<Name>>}
   */
  async invoke(name, input, { signal } = {}) {
    const isAtomic = name === "aeromd_submit_review";
    try {
      return await this.#driver.call(
        { call: "invoke", name, input: input ?? {} },
        { signal, isAtomic },
      );
    } catch (error) {
      const { code, message, details } = asFailure(error);
      return { protocolVersion: 1, tool: name, ok: false, error: { code, message, details } };
    }
  }

  /**
   * Applies changes in order, as one step.
   * @param {import("./host.js").Change[]} changes
   * @returns {Promise<Delta>} All that has changed since the last one.
   */
  apply(...changes) {
    return this.#changed(this.#driver.call({ call: "apply", changes }));
  }

  /**
   * Lays an unsaved text over a file.
   * @param {string} path
   * @param {string} text
   */
  write(path, text) {
    return this.apply({ kind: "write", path, text });
  }

  /**
   * Adds, removes or reorders roots. One that keeps its URI keeps what was read of it.
   * @param {import("./host.js").Root[]} roots
   * @returns {Promise<Delta>}
   */
  setRoots(roots) {
    return this.#changed(this.#driver.setRoots(roots));
  }

  /**
   * Calls a listener after each change, until the function that it returns is called.
   * @param {() => void} listener
   */
  onChange(listener) {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  /**
   * Rejects if a plan no longer holds, and else gives the new text of each file that it edits.
   * Write those, and then make its moves, creations and deletions.
   * @param {import("./tools.js").EditPlan} plan
   * @returns {Promise<{path: string, text: string}[]>}
   */
  checkPlan(plan) {
    return this.#driver.call({ call: "checkPlan", plan });
  }

  /**
   * Has the embedder make the vectors of some passages that have none.
   * @param {{limit?: number, signal?: AbortSignal}} options
   * @returns {Promise<number>} How many it made, which is zero once all have one.
   */
  embed({ limit = 256, signal } = {}) {
    return this.#driver.call({ call: "embed", limit }, { signal });
  }

  /**
   * Takes the issues and pull requests of a repository that the host has got some other way.
   * @param {object} capture
   * @returns {Promise<void>}
   */
  addCapture(capture) {
    return this.#changed(
      this.#driver.call({ call: "online", online: { kind: "addCapture", capture } }),
    );
  }

  /**
   * Lets a saved review draft be published once, if the user agrees to all that would be sent.
   * @param {string} path
   * @param {(payload: object) => Promise<boolean>} askUser
   * @returns {Promise<boolean>}
   */
  async approveReview(path, askUser) {
    /** @param {object} [payload] */
    const call = (payload) =>
      this.#driver.call({ call: "online", online: { kind: "approveReview", path, payload } });
    const payload = await call();
    return (await askUser(structuredClone(payload))) && call(payload);
  }

  /**
   * Reports a tab or the focus to `webmcp_get_editor_context`, or takes access back.
   * @param {import("./host.js").EditorEvent} event
   * @returns {Promise<void>}
   */
  tellEditor(event) {
    return this.#driver.call({ call: "editor", event });
  }

  /**
   * Shares a folder or an open document with that tool, if the user agrees while it is still open.
   * @param {"folder" | "document"} kind
   * @param {string} uri
   * @param {() => Promise<boolean>} askUser
   * @returns {Promise<boolean>}
   */
  async share(kind, uri, askUser) {
    const tell = (/** @type {object} */ event) => this.#driver.call({ call: "editor", event });
    const request = await tell({
      kind: kind === "folder" ? "requestFolder" : "requestDocument",
      uri,
    });
    return tell({ kind: "answer", request, agrees: await askUser() });
  }

  /**
   * The viewer as a whole page, or only its data. `mount` uses both.
   * @param {"page" | "data"} part
   * @returns {Promise<string>}
   */
  view(part) {
    return this.#driver.call({ call: "view", page: part === "page" });
  }

  /**
   * Starts a language server over this workspace, in place of any earlier one.
   * @param {(message: Message) => void} send Takes each message for the editor.
   * @param {{code?: boolean}} options With `code`, it also answers for the names in code.
   * @returns {(message: Message) => Promise<void>} Takes each message from the editor.
   */
  languageServer(send, { code = false } = {}) {
    /** @type {Map<unknown, AbortController>} */
    const running = new Map();
    this.#driver.onMessage = send;
    /** @type {(error: unknown) => void} */
    const log = (error) =>
      send({
        jsonrpc: "2.0",
        method: "window/logMessage",
        params: { type: 1, message: asFailure(error).message },
      });
    // A read that fails is a gap the second time.
    const start = () => this.#driver.call({ call: "startServer", code });
    const started = start()
      .catch((error) => (log(error), start()))
      .catch(log);
    return async (message) => {
      const { id, method, params } = message;
      if (method === "$/cancelRequest") return running.get(Object(params).id)?.abort();
      const controller = new AbortController();
      const isRequest = id !== undefined && method !== undefined;
      if (isRequest) running.set(id, controller);
      try {
        if (method === "initialize") await started;
        // The answer to a request goes out with its attempt, so only then can it be given up.
        const options = { signal: isRequest ? controller.signal : undefined, isAtomic: true };
        const received = this.#driver.call({ call: "receive", message }, options);
        await (isRequest ? received : this.#changed(received));
      } catch (error) {
        const failure = asFailure(error);
        const code = failure.code === "CANCELLED" ? REQUEST_CANCELLED : REQUEST_FAILED;
        if (isRequest) send({ jsonrpc: "2.0", id, error: { code, message: failure.message } });
        else log(error);
      } finally {
        if (isRequest) running.delete(id);
      }
    };
  }

  /** Ends the workspace, and frees its memory. */
  close() {
    this.#driver.close();
  }

  /**
   * @template T
   * @param {Promise<T>} change
   */
  #changed(change) {
    return change.finally(() => this.#listeners.forEach((listener) => listener()));
  }
}

/** @param {unknown} error */
const asFailure = (error) =>
  error instanceof WorkspaceError
    ? error
    : new WorkspaceError({ code: "PROVIDER_ERROR", message: `the host failed: ${error}` });
