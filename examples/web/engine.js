// Runs the WebAssembly module, in a worker or on the host's own thread.

/**
 * @typedef {{wanted: object, bytes: Uint8Array, failure?: string}} Supply
 * @typedef {{build: "full" | "markdown", options: string}} Start
 * @typedef {{call: string, replies: string, supplies: Supply[], stop?: Int32Array}} Attempt
 * @typedef {{outcome?: string, refusal?: string, crash?: string}} Result
 * @typedef {{isCancelled(): boolean, panicked(message: string): void}} Monitor
 * @typedef {{supply(wanted: string, bytes: Uint8Array, failure?: string): void,
 *   attempt(call: string, replies: string, monitor: Monitor): string, free(): void}} Engine
 * @typedef {{Engine: new (options: string) => Engine}} Bindings
 */

// Each address is written out, so that a bundler finds it.
const BUILDS = {
  // @ts-ignore The build writes it.
  full: () => load(import("./pkg/full.js"), new URL("./pkg/full_bg.wasm", import.meta.url)),
  markdown: () =>
    // @ts-ignore The build writes it.
    load(import("./pkg/markdown.js"), new URL("./pkg/markdown_bg.wasm", import.meta.url)),
};

/**
 * @param {Promise<Bindings & {default(options: object): Promise<unknown>}>} loading
 * @param {URL} address
 */
async function load(loading, address) {
  const [bindings, files] = [await loading, globalThis.process?.getBuiltinModule?.("node:fs")];
  // Node's `fetch` reads no file.
  const source = files && address.protocol === "file:" ? files.readFileSync(address) : address;
  await bindings.default({ module_or_path: source });
  return bindings;
}

/** @type {WeakMap<Bindings, string>} A module's memory cannot be trusted after a panic. */
const crashes = new WeakMap();

/**
 * Makes the function that answers the messages for one workspace. `null` frees it.
 * @param {Record<string, () => Promise<Bindings>>} builds
 * @returns {(message: Start | Attempt | null) => Promise<Result>}
 */
export function host(builds = BUILDS) {
  /** @type {{bindings: Bindings, engine: Engine} | undefined} */
  let running;
  return async (message) => {
    if (message && "build" in message) {
      try {
        const bindings = await builds[message.build]();
        if (crashes.has(bindings)) return { crash: crashes.get(bindings) };
        running = { bindings, engine: new bindings.Engine(message.options) };
        return {};
      } catch (error) {
        return { refusal: `${error}` };
      }
    }
    if (!running) return { refusal: "the workspace is closed; open it again" };
    const { bindings, engine } = running;
    if (crashes.has(bindings)) return { crash: crashes.get(bindings) };
    if (!message) {
      engine.free();
      running = undefined;
      return {};
    }
    const { call, replies, supplies, stop } = message;
    try {
      supplies.forEach((it) => engine.supply(JSON.stringify(it.wanted), it.bytes, it.failure));
      const outcome = engine.attempt(call, replies, {
        isCancelled: () => stop !== undefined && Atomics.load(stop, 0) === 1,
        panicked: (cause) => crashes.set(bindings, cause),
      });
      return { outcome };
    } catch (error) {
      const isTrap = error instanceof WebAssembly.RuntimeError || error instanceof RangeError;
      if (!isTrap) return { refusal: `${error}` };
      crashes.set(bindings, crashes.get(bindings) ?? `${error}`);
      return { crash: crashes.get(bindings) };
    }
  };
}
