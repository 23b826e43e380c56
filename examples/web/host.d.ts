// What a host gives to a workspace, and what it tells it.

import type { Tools } from "./tools.js";

/** The files below one root. Paths use `/`, and the root itself is `""`. */
export interface FileSystem {
  /** With a `size`, a file past the limit is never read. */
  list(
    folder: string,
  ): Promise<{ name: string; kind: "file" | "folder" | "link"; size?: number }[]>;
  read(file: string): Promise<Uint8Array | string>;
  /** With this and `remove` in every root, tools can save codemaps, drafts and work documents. */
  write?(file: string, bytes: Uint8Array): Promise<void>;
  remove?(file: string): Promise<void>;
}

export interface Root {
  /** Where it is, in any scheme, such as `vscode-vfs://github/acme/shop`. */
  uri: string;
  files: FileSystem;
  /** Python can import a root that is a package by this. */
  name?: string;
  /** Its repository on GitHub, as `owner/name`. */
  repository?: string;
}

/** Keeps vectors, captures and plans between runs. Give each workspace its own. */
export interface Store {
  entries(): Promise<Iterable<[string, Uint8Array]>>;
  set(name: string, bytes: Uint8Array): Promise<unknown>;
  delete(name: string): Promise<unknown>;
}

export interface Embedder {
  /** Names the model and its version. */
  id: string;
  embed(texts: string[]): Promise<ArrayLike<number>[]>;
}

export interface Options {
  /** `markdown` is smaller. It has no symbols of code, and no GitHub, review or codemaps. */
  build?: "full" | "markdown";
  /** With `false` it runs on this thread, for a host that is a worker already. */
  worker?: boolean;
  maxFiles?: number;
  store?: Store;
  embedder?: Embedder;
  /** The hosts that may be asked, such as `github.com`. */
  github?: Record<string, { token?: string; api?: string }>;
  model?: { backend: string; name: string; key?: string; url?: string };
  /** What sends the requests to GitHub and to the model. */
  fetch?: typeof fetch;
}

export interface Position {
  line: number;
  character: number;
}

/** No change writes a file. `reload` says that the file system changed at or below a path. */
export type Change = { path: string } & (
  | { kind: "write"; text: string }
  | { kind: "rename"; to: string }
  | { kind: "open"; version: number; text: string }
  | { kind: "edit"; version: number; edits: BufferEdit[] }
  | { kind: "delete" | "discard" | "reload" | "save" | "close" }
);

export interface BufferEdit {
  range?: { start: Position; end: Position };
  text: string;
}

/** What changes did to the graph. */
export interface Delta {
  addedNodes: { id: string; kind: string }[];
  removedNodes: string[];
  changedNodes: string[];
  addedEdges: Edge[];
  removedEdges: Edge[];
  changedEdges: Edge[];
  problemsChanged: string[];
}

export interface Edge {
  source: string;
  target: string;
  kinds: string[];
}

export interface DocumentState {
  languageId: string;
  version: number;
  dirty: boolean;
  selections: { anchor: Position; active: Position }[];
}

export type EditorEvent =
  | { kind: "openTab" | "update"; uri: string; state: DocumentState }
  | { kind: "focus"; uri?: string }
  | { kind: "closeTab" | "revoke"; uri: string }
  | { kind: "disable" };

export interface Failure {
  code: string;
  message: string;
  details?: Record<string, unknown>;
}

export type Envelope<Name extends keyof Tools> = { protocolVersion: 1; tool: Name } & (
  { ok: true; data: Tools[Name]["data"]; text: string } | { ok: false; error: Failure }
);

export interface Descriptor {
  name: keyof Tools & string;
  description: string;
  inputSchema: object;
  annotations: { readOnlyHint: boolean };
}

/** The part of WebMCP's `document.modelContext` that is used. */
export interface ModelContext {
  registerTool(
    tool: Descriptor & { execute(input: object): Promise<unknown> },
    options: { signal?: AbortSignal },
  ): unknown;
}

/** A message of the Language Server Protocol. */
export interface Message {
  jsonrpc?: string;
  id?: number | string | null;
  method?: string;
  params?: unknown;
  result?: unknown;
  error?: { code: number; message: string };
}
