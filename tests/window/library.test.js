import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { node, story } from "./support/app.js";

const { app, step } = story();

step("a workflow is made whose AI step has a fallback model", async () => {
  await app.click("Settings");
  await app.click("Connect a provider");
  await app.connect();
  await app.click("Close");
  await app.click("Start empty");
  await app.fill("Workflow name", "Replies");
  await app.dropFile(app.writeFile("sample.csv", "text\nhello\n"), { x: 250, y: 260 });
  await app.addNode("ai.prompt");
  await app.press("Enter");
  await app.fill({ css: ".cm-content" }, "Reply to {{ row.text }}");
  await app.click("All");
  await app.click({ css: "[aria-label='Views of the node'] button:last-of-type" });
  await app.choose({ css: "[data-setting=fallbacks] button" }, "large");
  await app.has(1, "[aria-label='Remove office/large']");
  await app.click("Back to the canvas");
  await app.click("Library");
});

step("another workflow calls it, and a test that is run for real writes its file", async () => {
  await app.dropFile(app.writeFile("notes.csv", "text\nfirst\nsecond\n"), { x: 400, y: 300 });
  await app.shows(/2 rows/, node("notes"));
  await app.addNode("flow.call");
  await app.press("Enter");
  await app.choose({ css: "[data-setting=workflow] button" }, "Replies");
  await app.click("Back to the canvas");
  await app.addNode("file.write");
  await app.press("Enter");
  await app.click("Browse…");
  const saved = await app.answerDialog("Save a table", "replies.csv");
  await app.click("Back to the canvas");
  await app.click("Test");
  await app.click("Run for real");
  await app.click("Test on");
  await app.shows(/Showing a test on sample rows/);
  await app.shows(/Wrote 2 rows/);
  assert.match(readFileSync(saved, "utf8"), /Reply to first[\s\S]*Reply to second/);
  assert.equal(await app.provider.calls(), 2);
});

step("a run reuses the test's answers, and the library lists it and what was spent", async () => {
  await app.click("Back to all rows");
  await app.shows(/2 reused/, { css: "header" });
  await app.click("Run");
  await app.shows(/Done · 0 calls · 2 reused/);
  await app.click("Library");
  await app.click("Runs");
  await app.shows(/Notes/);
  await app.click("Spending");
  await app.shows(/office\/small/);
});
