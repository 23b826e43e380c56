// Speaks with the page that has mounted this one in a frame.

/**
 * Asks the host to open a file in its editor.
 * @param {string} path
 * @param {number} line From one, or zero for none.
 */
export const openInHost = (path, line) => parent.postMessage({ open: path, line }, "*");

/**
 * @param {(data: import("./model.js").Data) => void} onData
 * @param {(path: string) => void} onActive
 */
export function followHost(onData, onActive) {
  addEventListener("message", ({ source, data: message }) => {
    if (source !== parent) return;
    if (message.data) onData(JSON.parse(message.data));
    if (message.active) onActive(message.active);
  });
}
