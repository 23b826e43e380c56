/**
 * A file system that holds texts by path.
 * @param {Record<string, string>} texts
 * @returns {Required<import("./host.js").FileSystem>}
 */
export function filesInMemory(texts) {
  /** @type {Map<string, string | Uint8Array>} */
  const files = new Map();
  for (const [path, text] of Object.entries(texts)) {
    const names = path.split("/").filter((name) => name && name !== ".");
    if (!names.length || names.includes("..") || path.startsWith("/")) {
      throw new TypeError(`\`${path}\` is no file below the root; give a relative path`);
    }
    files.set(names.join("/"), text);
  }
  return {
    async list(folder) {
      const prefix = folder && `${folder}/`;
      /** @type {Map<string, "file" | "folder">} */
      const kinds = new Map();
      for (const path of files.keys()) {
        if (!path.startsWith(prefix)) continue;
        const [name, below] = path.slice(prefix.length).split("/", 2);
        kinds.set(name, below ? "folder" : "file");
      }
      return [...kinds].map(([name, kind]) => ({ name, kind }));
    },
    read: async (file) => files.get(file) ?? Promise.reject(new Error("there is no such file")),
    write: async (file, bytes) => void files.set(file, bytes),
    remove: async (file) => void files.delete(file),
  };
}
