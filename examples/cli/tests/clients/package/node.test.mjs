// The installed package under Node, whose folder is in `AEROMD_PACKAGE`.
import assert from "node:assert/strict";
import process from "node:process";
import { test } from "node:test";

/** @type {typeof import("../../../../web/aeromd.js")} */
const { filesInMemory, open } = await import(`${process.env.AEROMD_PACKAGE}/aeromd.js`);

const TEXTS = {
  "README.md": "See [[billing]] and [the cart](shop/cart.py).",
  "docs/billing.md": "# Billing\nRefunds take a week.",
  "shop/cart.py": "from shop.tax import rate\nrate()\n",
  "shop/tax.py": "def rate(): ...\n",
  "notes.txt": "A week.",
  "node_modules/x/index.js": "",
};

/** A root that notes what is read, and fails to read what is `broken`. */
function watched(texts = TEXTS, uri = "vscode-vfs://github/acme/shop") {
  const memory = filesInMemory(texts);
  const [read, broken] = [/** @type {string[]} */ ([]), new Set()];
  const files = {
    ...memory,
    /** @param {string} file */
    async read(file) {
      read.push(file);
      if (broken.has(file)) throw new Error("offline");
      return memory.read(file);
    },
  };
  return { uri, files, read, broken };
}

/** @type {(workspace: Awaited<ReturnType<typeof open>>, tool: string, input?: object) => Promise<any>} */
async function data(workspace, tool, input) {
  const envelope = await workspace.invoke(`aeromd_${tool}`, input);
  assert.ok(envelope.ok, JSON.stringify(envelope));
  return envelope.data;
}

const bytes = (/** @type {string} */ text) => new TextEncoder().encode(text);

for (const options of [{}, { worker: false }, { build: /** @type {const} */ ("markdown") }]) {
  test(`it reads only what a question needs, once, with ${JSON.stringify(options)}`, async () => {
    const root = watched();
    const workspace = await open([root], options);
    await data(workspace, "read_file", { path: "docs/billing.md" });
    assert.deepEqual(root.read, ["docs/billing.md"]);
    assert.equal((await data(workspace, "get_graph")).edges.length, 3);
    assert.equal(root.read.length, 4);
    assert.equal((await data(workspace, "search_text", { query: "week" })).matches.length, 2);
    assert.equal(root.read.length, 5);
    workspace.close();
    assert.equal((await workspace.invoke("aeromd_check")).ok, false);
  });
}

test("it follows buffers, the file system and the roots", async () => {
  const root = watched();
  const workspace = await open([root]);
  const opened = await workspace.apply({
    kind: "open",
    path: "README.md",
    version: 1,
    text: "[[new]] \ud83d",
  });
  assert.deepEqual([opened.problemsChanged, opened.removedEdges.length], [["README.md"], 2]);
  await root.files.write("a/b/new.md", bytes("[[far]]"));
  const added = await workspace.apply({ kind: "reload", path: "a/b/new.md" });
  assert.deepEqual(added.addedNodes, [{ id: "a/b/new.md", kind: "markdown" }]);
  await root.files.remove("shop/tax.py");
  assert.deepEqual((await workspace.apply({ kind: "reload", path: "shop/tax.py" })).removedNodes, [
    "shop/tax.py",
  ]);
  await workspace.setRoots([root, { uri: "memfs:/more", files: filesInMemory({ "far.md": "" }) }]);
  assert.equal((await data(workspace, "get_backlinks", { path: "1:far.md" })).totalReferences, 1);
  await assert.rejects(workspace.write("0:../outside.md", ""), { code: "OUTSIDE_WORKSPACE" });
});

test("a plan is checked for the host to write", async () => {
  const workspace = await open(TEXTS);
  const { plan } = await data(workspace, "plan_rename", {
    path: "shop/tax.py",
    position: { line: 0, character: 5 },
    newName: "vat",
  });
  assert.deepEqual((await workspace.checkPlan(plan))[1], {
    path: "shop/tax.py",
    text: "def vat(): ...\n",
  });
  await workspace.write("shop/tax.py", "def rate(year): ...\n");
  await assert.rejects(workspace.checkPlan(plan), { code: "STALE_SOURCE" });
});

test("a rejected read fails one call, is then a gap, and heals", async () => {
  const root = watched();
  root.broken.add("shop/tax.py");
  const workspace = await open([root]);
  const failed = await workspace.invoke("aeromd_check");
  assert.ok(
    !failed.ok && failed.error.code === "UNREADABLE" && failed.error.message.includes("offline"),
  );
  assert.equal((await data(workspace, "check")).analysis.skipped[0].path, "shop/tax.py");
  root.broken.clear();
  assert.equal((await data(workspace, "check")).analysis.complete, true);
});

test("a call is cancelled while a read hangs, and the next one goes on", async () => {
  const [root, controller] = [watched(), new AbortController()];
  let release = () => {};
  const hanging = new Promise((resolve) => (release = () => resolve(null)));
  const read = async (/** @type {string} */ file) => (
    controller.abort(),
    await hanging,
    root.files.read(file)
  );
  const workspace = await open([{ ...root, files: { ...root.files, read } }]);
  const stopped = await workspace.invoke("aeromd_check", {}, { signal: controller.signal });
  assert.ok(!stopped.ok && stopped.error.code === "CANCELLED");
  release();
  assert.equal((await data(workspace, "check")).passed, true);
});

test("after a panic it says that it cannot go on", async () => {
  /** @type {typeof import("../../../../web/engine.js")} */
  const { host } = await import(`${process.env.AEROMD_PACKAGE}/engine.js`);
  class Engine {
    supply() {}
    free() {}
    /** @type {import("../../../../web/engine.js").Engine["attempt"]} */
    attempt(_call, _replies, monitor) {
      monitor.panicked("at lib.rs");
      throw new WebAssembly.RuntimeError("unreachable");
    }
  }
  const send = host({ full: async () => ({ Engine }) });
  await send({ build: "full", options: "" });
  const attempt = { call: "", replies: "", supplies: [] };
  assert.deepEqual(
    [await send(attempt), await send(attempt)],
    Array(2).fill({ crash: "at lib.rs" }),
  );
});

test("vectors and captures are kept for the next run", async () => {
  const kept = new Map();
  const store = {
    entries: async () => kept,
    set: async (/** @type {string} */ name, /** @type {Uint8Array} */ it) => kept.set(name, it),
    delete: async (/** @type {string} */ name) => kept.delete(name),
  };
  const embed = async (/** @type {string[]} */ texts) =>
    texts.map((it) => (/Refunds|money/.test(it) ? [1, 0] : [0, 1]));
  const start = () =>
    open([{ ...watched(), repository: "acme/shop" }], { store, embedder: { id: "toy", embed } });
  const first = await start();
  assert.ok((await first.embed()) > 0);
  const items = [{ number: 7, kind: "issue", title: "Slow refunds", state: "open" }];
  await first.addCapture({
    repository: "acme/shop",
    source: "host",
    fetchedAt: "2026-01-01T00:00:00Z",
    items,
  });

  const second = await start();
  assert.equal(await second.embed(), 0);
  assert.equal(
    (await data(second, "search", { query: "money", mode: "semantic" })).results[0].id,
    "docs/billing.md",
  );
  assert.match(await second.view("data"), /Slow refunds/);
});

test("GitHub is asked through the host, once for each request", async () => {
  /** @type {string[]} */
  const sent = [];
  /** @type {typeof fetch} */
  const send = async (url) => (sent.push(`${url}`), Response.json([]));
  const root = { ...watched(), repository: "acme/shop" };
  const workspace = await open([root], { github: { "github.com": {} }, fetch: send });
  await data(workspace, "get_related_work", { path: "shop/tax.py" });
  assert.ok(
    sent.length > 0 && sent.every((it) => it.startsWith("https://api.github.com/repos/acme/shop/")),
  );
  assert.equal(new Set(sent).size, sent.length);
});

test("a tool saves its document through the host", async () => {
  const root = watched();
  const workspace = await open([root]);
  const { path } = await data(workspace, "saved_work_create", {
    path: "plans/shop.aerowork.json",
    repositories: ["acme/shop"],
  });
  assert.ok((await root.files.read(path)).length > 0);
  await data(workspace, "saved_work_inspect", { path });
});

test("the editor's context is shared only if the user agrees in time", async () => {
  const [workspace, uri] = [await open(TEXTS), "file:///workspace/README.md"];
  const state = { languageId: "markdown", version: 1, dirty: false, selections: [] };
  await workspace.tellEditor({ kind: "openTab", uri, state });
  assert.equal((await workspace.invoke("webmcp_get_editor_context")).ok, false);
  assert.ok(await workspace.share("folder", "file:///workspace", async () => true));
  const late = async () => (await workspace.tellEditor({ kind: "closeTab", uri }), true);
  assert.equal(await workspace.share("document", uri, late), false);
  assert.equal((await workspace.invoke("webmcp_get_editor_context")).ok, true);
});
