import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { node, story } from "./support/app.js";

const { app, step } = story();
const DIALOG = { css: "[role=dialog]" };
const TOKEN = "k7Qw2Lm9Xz4Rb8Tn";

step("a dropped workflow is only reviewed, and opens on the user's own file once it is allowed", async () => {
  const nodes = [
    { id: "leads", kind: "file.read", config: { path: "theirs.csv" } },
    { id: "look_up", kind: "http.request", config: { url: `${app.provider.baseUrl}/{{ row.name }}` } },
  ];
  const sent = { rowmill: 1, name: "Enrich", nodes, edges: [{ from: "leads", to: "look_up" }] };
  await app.dropFile(app.writeFile("enrich.json", JSON.stringify(sent)), { x: 400, y: 300 });
  await app.shows(/Reads .*theirs\.csv .*It is not there.* Writes Nothing Contacts 127\.0\.0\.1/, DIALOG);
  await app.click("Decide later");
  await app.click("Review Enrich");
  app.writeFile("mine.csv", "name\nAda\nBo\n");
  await app.click("Choose another in place of");
  await app.answerDialog("Open a table", "mine.csv");
  await app.shows(/mine\.csv/, DIALOG);
  await app.click("Allow and open");
  await app.shows(/2 rows/, node("leads"));
});

step("a key typed into an address moves to the keychain, and the export names it as a secret", async () => {
  await app.openNode("look_up");
  await app.fill({ css: "[data-setting=url] .cm-content" }, `${app.provider.baseUrl}/?api_key=${TOKEN}`);
  await app.click("Back to the canvas");
  await app.click("Export");
  await app.shows(/Address of “Look up” held a key/, DIALOG);
  await app.click({ css: "[role=dialog] [aria-label=Keys] button" });
  await app.shows(/Secrets key/, DIALOG);
  await app.click("Save file…");
  const path = await app.answerDialog("Export workflow", "sent.json");
  await app.shows(/Workflow exported/);
  assert.equal(
    JSON.parse(readFileSync(path, "utf8")).nodes[1].config.url,
    `${app.provider.baseUrl}/?api_key={{ secrets.key }}`,
  );
});

step("a version says what changed, and restoring it is one edit that can be undone", async () => {
  await app.fill("Workflow name", "Renamed");
  await app.click("Versions");
  await app.shows(/Edited Address of “Look up”.*name from “Enrich” to “Renamed”/, { css: "[aria-label=Changes]" });
  await app.click({ css: "[role=dialog] [role=radio]:last-of-type" });
  await app.click("Restore this version");
  await app.shows(/^Enrich$/, "Workflow name");
  await app.press("Control+z");
  await app.shows(/^Renamed$/, "Workflow name");
});

step("the library renames a workflow, and erases it once it is deleted", async () => {
  await app.click("Library");
  await app.choose("Actions for Renamed", "Rename");
  await app.focusIsOn("New name");
  await app.type("Old leads");
  await app.press("Enter");
  await app.choose("Actions for Old leads", "Delete");
  await app.click({ css: "summary" });
  await app.click("Erase Old leads");
  await app.click("Erase");
  await app.shows(/Erased “Old leads”/);
  await app.has(0, "summary");
});
