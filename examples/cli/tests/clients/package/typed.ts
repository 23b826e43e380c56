// A user's program, which must pass `tsc --strict` against the installed package.
import { filesInMemory, open, type Root, type Schema } from "aeromd";

const root: Root = { uri: "memfs:/shop", files: filesInMemory({ "a.md": "[[b]]", "b.md": "" }) };
const workspace = await open([root]);
const checked = await workspace.invoke("aeromd_check", { strict: true });
if (checked.ok) {
  const problems: Schema.Problem[] = checked.data.problems;
  problems.map((it) => it.range.start.line.toFixed());
}
const planned = await workspace.invoke("aeromd_plan_move", { from: "b.md", to: "c.md" });
if (planned.ok) (await workspace.checkPlan(planned.data.plan)).map((it) => it.text.length);
(await workspace.apply({ kind: "rename", path: "a.md", to: "d.md" })).addedNodes.map((it) => it.id);

// @ts-expect-error There is no such tool.
await workspace.invoke("aeromd_nonsense");
// @ts-expect-error A field has the wrong type.
await workspace.invoke("aeromd_check", { strict: "yes" });
// @ts-expect-error A failure has no data.
if (!checked.ok) checked.data;
