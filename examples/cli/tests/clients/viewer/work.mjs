// Works a page that has issues and pull requests: work.mjs PAGE
import assert from "node:assert/strict";
import process from "node:process";
import { pathToFileURL } from "node:url";
import { Viewer } from "./driver.mjs";

await Viewer.session({}, async (viewer) => {
  await viewer.start(pathToFileURL(process.argv[2]).href);
  await viewer.shows(["Issues and pull requests", "tax.py"]);
  await viewer.find("shop#2");
  assert.match((await viewer.rows("Details")).join("\n"), /acme\/shop#2 closes acme\/shop#1/);
  assert.ok((await viewer.rows("Links")).includes("tax.py changes"));
  const link = viewer.page.getByRole("link", { name: "Open on GitHub" });
  assert.match(
    (await link.getAttribute("href")) ?? "",
    /^https:\/\/github\.com\/acme\/shop\/\w+\/2$/,
  );
  await viewer.press("Close the inspector");
  await viewer.within(/^Filters/, () => viewer.press("Only Pull requests"));
  assert.match(await viewer.status(), /^1 of 5 nodes/);
});
