import assert from "node:assert/strict";
import { story } from "./support/app.js";

const SCORES = { css: "[aria-label=Scores]" };
const DIALOG = { css: "[role=dialog]" };
const ROWS = "[aria-label=Answers] tbody tr";
const head = (name) => ({ css: `th[aria-label="${name}"]` });

// The provider echoes each prompt, so a prompt decides which answers are right.
const { app, step } = story();

step("a variant is quoted, and answers the same rows beside the node's own", async () => {
  const lines = Array(5).fill("cat,cat,cat\ncat,cat,cat\ndog,cat,dog\ndog,dog,dog");
  await app.dropFile(app.writeFile("pets.csv", `text,guess,truth\n${lines.join("\n")}`), { x: 400, y: 300 });
  await app.click("Settings");
  await app.click("Connect a provider");
  await app.connect();
  await app.click("Close");
  await app.addNode("ai.prompt");
  await app.openNode("prompt");
  await app.fill({ css: ".cm-content" }, "{{ row.guess }}");
  await app.click("Compare…");
  await app.click("Add a variant");
  await app.fill({ css: ".cm-content" }, "{{ row.text }}");
  await app.click("Back to the scores");
  await app.shows(/Prompt/, head("Variant B"));
  assert.equal(await app.provider.calls(), 0);
  await app.click("Run the comparison");
  await app.click("Differ 5");
  await app.has(5, ROWS);
});

step("checking a sample from the keyboard gives labels", async () => {
  await app.click("Check a random sample");
  await app.shows(/Row 1 of 20.*The model's answer (cat|dog)/, DIALOG);
  await app.press("Enter");
  await app.shows(/Row 2 of 20 1 labelled.*The model's answer (cat|dog)/, DIALOG);
  await app.press("f");
  await app.fill("result", "fish");
  await app.press("Control+Enter");
  await app.shows(/Row 3 of 20 2 labelled · 50% right/, DIALOG);
  await app.press("Escape");
  await app.has(0, DIALOG.css);
  await app.press("Control+z", "Control+z");
  await app.shows(/No labels yet/, SCORES);
});

step("a label column scores both, and a cell of the matrix opens its rows", async () => {
  await app.choose("Labels", "column truth");
  await app.shows(/75% 50–92% \$[\d.]+ per 1,000/, head("Current"));
  await app.shows(/too small to trust/, SCORES);
  await app.click("Labelled dog, answered cat");
  await app.shows(/dog → cat · 5 rows/);
});

step("one click adopts the variant at no cost, and that outlasts a restart", async () => {
  const calls = await app.provider.calls();
  await app.click("Adopt Variant B");
  await app.shows(/75%/, head("Previous"));
  await app.quit();
  await app.launch();
  await app.click("Compare");
  await app.shows(/100%/, head("Current"));
  await app.shows(/nothing to buy/, { css: "header" });
  assert.equal(await app.provider.calls(), calls);
});
