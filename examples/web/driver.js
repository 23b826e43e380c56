// Carries a call through its attempts, and fetches what each of them lacked.

/**
 * @typedef {{kind: "file" | "folder", root: string, path: string}} Wanted
 * @typedef {{kind: "http", url: string, headers: [string, string][], body: string | null, timeout: number}
 *   | {kind: "vectors", texts: string[]}} Asked
 * @typedef {Record<string, number[] | null>} Changed
 * @typedef {{wanted: Wanted[], asked: Asked | null, spent: boolean, value: any,
 *   error: import("./host.js").Failure | null, messages: import("./host.js").Message[],
 *   stored: Changed, written: Changed}} Outcome
 */

const READS_AT_ONCE = 32;
const REPORT = { call: "report" };

/** Why a call failed. Its `code` is one of the tools' error codes. */
export class WorkspaceError extends Error {
  /** @param {import("./host.js").Failure} failure */
  constructor({ code, message, details = {} }) {
    super(message);
    this.code = code;
    this.details = details;
  }
}

const cancelled = () =>
  new WorkspaceError({
    code: "CANCELLED",
    message: "the call was cancelled; call again to start over",
  });

export class Driver {
  /** @type {(message: import("./host.js").Message) => void} */
  onMessage = () => {};
  /** @type {Promise<unknown>} The end of the last turn. */
  #turns = Promise.resolve();
  /** @type {import("./engine.js").Supply[]} */
  #supplies = [];
  /** @type {Wanted[]} What the host failed to give. Each call tries again. */
  #failed = [];
  #connection;
  #roots;
  #options;

  /**
   * @param {import("./connection.js").Connection} connection
   * @param {import("./host.js").Root[]} roots
   * @param {import("./host.js").Options} options
   */
  constructor(connection, roots, options) {
    this.#connection = connection;
    this.#roots = roots;
    this.#options = options;
  }

  async start() {
    const { build = "full", maxFiles, github, model, embedder, store } = this.#options;
    const canWrite = this.#roots.every(({ files }) => files.write && files.remove);
    const options = {
      roots: placesOf(this.#roots),
      maxFiles,
      github,
      model,
      canWrite,
      embedder: embedder?.id,
    };
    try {
      await this.#send({ build, options: JSON.stringify(options) });
      for (const [name, bytes] of (await store?.entries()) ?? []) {
        this.#supplies.push({ wanted: { kind: "stored", name }, bytes });
      }
    } catch (error) {
      this.close();
      throw error;
    }
  }

  close() {
    this.#connection.close();
  }

  /**
   * Calls take their turns in order. One that waits for the network lets others pass, unless it
   * `isAtomic`.
   * @param {object} call
   * @param {{signal?: AbortSignal, isAtomic?: boolean}} options
   */
  async call(call, { signal, isAtomic = false } = {}) {
    /** @type {object[]} */
    const replies = [];
    const turn = async () => {
      let outcome = await this.#settle(call, replies, signal);
      // What may have reached a server is seen through to its end.
      while (isAtomic && outcome.asked) {
        replies.push(await this.#ask(outcome.asked));
        outcome = await this.#settle(call, replies);
      }
      return outcome;
    };
    for (;;) {
      const ending = this.#inTurn(turn);
      const { asked, error, value } = await (isAtomic ? ending : unlessAborted(ending, signal));
      if (error) throw new WorkspaceError(error);
      if (!asked) return value;
      replies.push(await unlessAborted(this.#ask(asked, signal), signal));
    }
  }

  /** @param {import("./host.js").Root[]} roots */
  async setRoots(roots) {
    const { error, value } = await this.#inTurn(() => {
      this.#roots = roots;
      return this.#settle({ call: "setRoots", roots: placesOf(roots) }, []);
    });
    if (error) throw new WorkspaceError(error);
    return value;
  }

  /** @param {() => Promise<Outcome>} turn */
  #inTurn(turn) {
    const ending = this.#turns.then(turn);
    this.#turns = ending.catch(() => {});
    return ending;
  }

  /**
   * Attempts a call until it lacks no file. A change is made once, and then reported on.
   * @param {object} call
   * @param {object[]} replies
   * @param {AbortSignal} [signal]
   * @returns {Promise<Outcome>}
   */
  async #settle(call, replies, signal) {
    await this.#fetch(this.#failed.splice(0), true);
    for (;;) {
      if (signal?.aborted) throw cancelled();
      const outcome = await this.#attempt(call, replies, signal);
      outcome.messages.forEach((message) => this.onMessage(message));
      await this.#fetch(outcome.wanted, false);
      await this.#keep(outcome);
      if (outcome.spent) call = REPORT;
      else if (!outcome.wanted.length) return outcome;
    }
  }

  /**
   * @param {object} call
   * @param {object[]} replies
   * @param {AbortSignal} [signal]
   * @returns {Promise<Outcome>}
   */
  async #attempt(call, replies, signal) {
    // Only shared memory reaches a worker that is busy.
    const canShare = signal && typeof SharedArrayBuffer === "function";
    const stop = canShare ? new Int32Array(new SharedArrayBuffer(4)) : undefined;
    const onAbort = () => stop && Atomics.store(stop, 0, 1);
    signal?.addEventListener("abort", onAbort);
    const texts = { call: wellFormed(call), replies: wellFormed(replies) };
    const sent = this.#send({ ...texts, supplies: this.#supplies.splice(0), stop });
    return JSON.parse(await sent.finally(() => signal?.removeEventListener("abort", onAbort)));
  }

  /** @param {import("./engine.js").Start | import("./engine.js").Attempt} message */
  async #send(message) {
    const { outcome = "", refusal, crash } = await this.#connection.send(message);
    if (refusal) throw new WorkspaceError({ code: "INVALID_INPUT", message: refusal });
    if (!crash) return outcome;
    const remedy = "it cannot go on, so open it again in a new worker, and report this";
    throw new WorkspaceError({
      code: "INTERNAL",
      message: `the workspace failed: ${crash}; ${remedy}`,
    });
  }

  /**
   * @param {Wanted[]} all
   * @param {boolean} isRetry Whether a failure has been reported before.
   */
  async #fetch(all, isRetry) {
    const waiting = all.values();
    /** @type {string[]} */
    const failures = [];
    const reader = async () => {
      for (const wanted of waiting) {
        try {
          this.#supplies.push({ wanted, bytes: await this.#read(wanted) });
        } catch (error) {
          this.#failed.push(wanted);
          if (isRetry) continue;
          this.#supplies.push({ wanted, bytes: new Uint8Array(), failure: `${error}` });
          failures.push(`\`${wanted.root}/${wanted.path}\` cannot be read: ${error}`);
        }
      }
    };
    await Promise.all(Array.from({ length: READS_AT_ONCE }, reader));
    const message = `${failures[0]}; call again, and it is a gap in coverage until it can be read`;
    if (failures.length) throw new WorkspaceError({ code: "UNREADABLE", message });
  }

  /** @param {Wanted} wanted */
  async #read({ kind, root, path }) {
    const files = this.#roots.find((it) => it.uri === root)?.files;
    if (!files) return new Uint8Array();
    const content = kind === "file" ? await files.read(path) : wellFormed(await files.list(path));
    return typeof content === "string"
      ? new TextEncoder().encode(content)
      : new Uint8Array(content);
  }

  /** @param {Outcome} outcome */
  async #keep({ stored, written }) {
    const { store } = this.#options;
    for (const [id, bytes] of Object.entries(written)) {
      const [, root = "0", path = id] = (this.#roots.length > 1 && id.match(/^(\d+):(.*)$/s)) || [];
      const { files } = this.#roots[Number(root)];
      await (bytes ? files.write?.(path, Uint8Array.from(bytes)) : files.remove?.(path));
    }
    const changes = Object.keys(written).map((path) => ({ kind: "reload", path }));
    if (changes.length) await this.#settle({ call: "apply", changes }, []);
    for (const [name, bytes] of Object.entries(stored)) {
      await (bytes ? store?.set(name, Uint8Array.from(bytes)) : store?.delete(name));
    }
  }

  /**
   * @param {Asked} asked
   * @param {AbortSignal} [signal]
   */
  async #ask(asked, signal) {
    const { embedder, fetch: send = fetch } = this.#options;
    try {
      if (asked.kind === "vectors") {
        const vectors = (await embedder?.embed(asked.texts)) ?? [];
        return { vectors: vectors.map((it) => Array.from(it)) };
      }
      const { url, headers, body, timeout } = asked;
      const signals = [AbortSignal.timeout(Math.ceil(timeout)), ...(signal ? [signal] : [])];
      const method = body === null ? "GET" : "POST";
      // The library decides whether a token may follow a redirect.
      const options = { method, headers, body, signal: AbortSignal.any(signals) };
      const reply = await send(url, { ...options, redirect: "manual" });
      /** @type {[string, string][]} */
      const received = [];
      reply.headers.forEach((value, name) => received.push([name, value]));
      return { http: { status: reply.status, headers: received, body: await reply.text() } };
    } catch (error) {
      return { failure: `${error}` };
    }
  }
}

/** @param {import("./host.js").Root[]} roots */
const placesOf = (roots) => roots.map(({ uri, name, repository }) => ({ uri, name, repository }));

/**
 * JSON in which half of a surrogate pair is U+FFFD, since Rust's strings cannot hold one.
 * @param {unknown} value
 */
const wellFormed = (value) =>
  JSON.stringify(value, (_, it) =>
    typeof it === "string" ? it.replace(/\p{Surrogate}/gu, "\ufffd") : it,
  );

/**
 * @template T
 * @param {Promise<T>} promise
 * @param {AbortSignal} [signal]
 * @returns {Promise<T>}
 */
const unlessAborted = (promise, signal) =>
  new Promise((resolve, reject) => {
    const onAbort = () => reject(cancelled());
    if (signal?.aborted) onAbort();
    signal?.addEventListener("abort", onAbort);
    promise.then(resolve, reject).finally(() => signal?.removeEventListener("abort", onAbort));
  });
