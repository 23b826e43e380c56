// A page that joins CodeMirror, the language server and the viewer over a slow file system.
import { LSPClient, languageServerExtensions } from "@codemirror/lsp-client";
import { EditorView, basicSetup } from "codemirror";

/**
 * @param {typeof import("../../../../web/aeromd.js")} aeromd
 * @param {Record<string, string>} texts
 */
export async function start({ filesInMemory, mount, open }, texts) {
  const memory = filesInMemory(texts);
  const later = () => new Promise((resolve) => setTimeout(resolve, 20 + 60 * Math.random()));
  /** @type {import("../../../../web/host.js").FileSystem} */
  const files = {
    list: (folder) => later().then(() => memory.list(folder)),
    read: (file) => later().then(() => memory.read(file)),
  };
  const uri = "memfs:/shop";
  const workspace = await open([{ uri, files }]);

  /** @type {Set<(message: string) => void>} */
  const handlers = new Set();
  const receive = workspace.languageServer((it) =>
    handlers.forEach((handle) => handle(JSON.stringify(it))),
  );
  const client = new LSPClient({
    rootUri: uri,
    extensions: languageServerExtensions(),
    timeout: 30000,
  }).connect({
    send: (message) => void receive(JSON.parse(message)),
    subscribe: (handler) => handlers.add(handler),
    unsubscribe: (handler) => handlers.delete(handler),
  });
  await client.initializing;
  const extensions = [basicSetup, client.plugin(`${uri}/README.md`, "markdown")];
  new EditorView({ doc: texts["README.md"], extensions, parent: document.body });

  const graph = document.body.appendChild(document.createElement("div"));
  graph.style.height = "500px";
  const viewer = await mount(graph, workspace, { onOpen: (path) => (document.title = path) });
  viewer.setActive("shop/tax.py");
}
