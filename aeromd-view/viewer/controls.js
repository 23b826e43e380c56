// The controls that `page.html` holds from the start.
import { rearrange, refit, resetFolders, reveal } from "./actions.js";
import { canvas, zoom } from "./camera.js";
import { byId } from "./dom.js";
import { redraw } from "./draw.js";
import { fit } from "./framing.js";
import { attachPicker } from "./picker.js";
import { glance, scene } from "./scene.js";
import { change } from "./state.js";

export function setUpControls() {
  const buttons = {
    "zoom-in": () => zoom(1.5),
    "zoom-out": () => zoom(1 / 1.5),
    fit: () => fit(),
    "open-all": () => resetFolders(true),
    "main-parts": () => resetFolders(false),
    "close-source": () => change({ source: "", line: 0 }),
    sheet: () => {
      const isTall = document.body.classList.toggle("tall-sheet");
      byId("sheet", HTMLElement).ariaExpanded = `${isTall}`;
    },
    theme: setUpTheme(),
  };
  for (const [id, action] of Object.entries(buttons)) {
    byId(id, HTMLButtonElement).onclick = () => {
      action();
      redraw();
    };
  }

  /** @type {Record<string, (value: string) => void>} */
  const menus = {
    layout: rearrange,
    motion: (motion) => change({ motion }),
    depth: (depth) => refit({ depth: Number(depth) }),
  };
  for (const [id, action] of Object.entries(menus)) {
    const menu = byId(id, HTMLSelectElement);
    menu.onchange = () => action(menu.value);
  }

  attachPicker(
    byId("search", HTMLInputElement),
    (node) => {
      reveal(node);
      canvas.focus();
    },
    (matches) => {
      glance.matches = matches && new Set(matches.map((node) => scene.standIn(node)));
      redraw();
    },
  );
}

/** Follows the system's theme until the user chooses, and gives the action that chooses the other. */
function setUpTheme() {
  const [root, prefersDark] = [
    document.documentElement.dataset,
    matchMedia("(prefers-color-scheme: dark)"),
  ];
  /** @param {(storage: Storage) => string | null | void} use A browser may refuse a page its storage. */
  const stored = (use) => {
    try {
      return use(sessionStorage);
    } catch {
      return null;
    }
  };
  const follow = () => {
    root.theme = stored((it) => it.getItem("theme")) || (prefersDark.matches ? "dark" : "light");
    redraw();
  };
  prefersDark.onchange = follow;
  follow();
  return () => {
    const theme = (root.theme = root.theme === "dark" ? "light" : "dark");
    stored((it) => it.setItem("theme", theme));
  };
}
