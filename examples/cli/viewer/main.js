import { advance, canvas } from "./camera.js";
import { refresh, setUpLegend, setUpSearch, setUpToolbar } from "./controls.js";
import { redraw } from "./draw.js";
import { listenToKeys, listenToPointer } from "./gestures.js";
import { select } from "./inspector.js";
import { byId, data, nodes } from "./model.js";

document.title = `${data.title} · AeroMD`;
byId("title", HTMLElement).textContent = data.title;
setUpLegend();
setUpSearch();
refresh();
setUpToolbar();
advance(Infinity);
listenToPointer();
listenToKeys();
new ResizeObserver(redraw).observe(canvas);
select(nodes.find((node) => node.id === data.start.active) ?? null);
