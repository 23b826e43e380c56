// Shows the viewer inside a host's page.

/** How long typing must rest before the graph is drawn again, in milliseconds. */
const PAUSE = 300;

/**
 * Puts the viewer into an element, and keeps it current.
 * @param {Element} element
 * @param {import("./workspace.js").Workspace} workspace
 * @param {{onOpen?: (path: string, line: number) => void, onError?: (error: unknown) => void}} options
 *   `onOpen` is given a file that the user wants to see. Its line counts from one, or is zero.
 */
export async function mount(element, workspace, { onOpen = () => {}, onError = reportError } = {}) {
  const frame = document.createElement("iframe");
  frame.title = "The graph of the workspace";
  frame.setAttribute("sandbox", "allow-scripts allow-popups allow-popups-to-escape-sandbox");
  frame.style.cssText = "display: block; width: 100%; height: 100%; border: 0";
  frame.srcdoc = await workspace.view("page");
  await new Promise((resolve) => {
    frame.onload = resolve;
    element.append(frame);
  });

  // A sandboxed frame has no origin to name.
  const tell = (/** @type {object} */ message) => frame.contentWindow?.postMessage(message, "*");
  const listen = (/** @type {MessageEvent} */ { source, data }) => {
    if (source === frame.contentWindow && data.open) onOpen(data.open, data.line);
  };
  addEventListener("message", listen);

  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;
  const refresh = () => workspace.view("data").then((data) => tell({ data }), onError);
  const unsubscribe = workspace.onChange(() => {
    clearTimeout(timer);
    timer = setTimeout(refresh, PAUSE);
  });
  return {
    /** Shows the file that the editor has in front. @param {string} path */
    setActive: (path) => tell({ active: path }),
    unmount() {
      unsubscribe();
      clearTimeout(timer);
      removeEventListener("message", listen);
      frame.remove();
    },
  };
}
