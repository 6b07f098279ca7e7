import assert from "node:assert/strict";
import { assertAccessible } from "./support/accessibility.js";
import { story } from "./support/app.js";

const { app, step } = story();

/** Every screen, with a node of each state and a table of answers on it. */
async function checkEditor() {
  await app.middleOf("Add node");
  await assertAccessible(app, "the canvas");
  for (const opener of ["Add node", "Test", "Export", "Versions", "Settings"]) {
    await app.click(opener);
    await app.has(1, "[role=dialog]");
    await app.middleOf({ css: "[role=dialog]" });
    await assertAccessible(app, opener);
    await app.press("Escape");
    await app.has(0, "[role=dialog]");
  }
  await app.openNode("prompt");
  for (const tab of ["Data", "Ports", "Settings", "Prompt"]) {
    await app.click(tab);
    await app.middleOf(tab);
    await assertAccessible(app, `the node view's ${tab}`);
  }
  await app.click("Back to the canvas");
  for (const tab of ["Compare", "Runs", "Spending", "Library"]) {
    await app.click(tab);
    await app.middleOf("Settings");
    await assertAccessible(app, tab);
  }
}

step("the first screen and its dialogs pass an axe check", async () => {
  await app.shows(/Drop a spreadsheet/);
  await assertAccessible(app, "the first screen");
  for (const chord of ["F1", "Control+k"]) {
    await app.press(chord);
    await app.has(1, "[role=dialog]");
    await assertAccessible(app, chord);
    await app.press("Escape");
    await app.has(0, "[role=dialog]");
  }
  await app.click("Settings");
  await app.click("Connect a provider");
  await app.shows(/is running on this computer/);
  await assertAccessible(app, "the connect dialog");
  await app.connect();
  await app.click("Close");
});

step("so does every screen of a workflow that has run", async () => {
  await app.dropFile(app.writeFile("tickets.csv", "id,text\n1,Late again\n2,Thank you"), { x: 400, y: 300 });
  await app.addNode("ai.prompt");
  await app.openNode("prompt");
  await app.fill({ css: ".cm-content" }, "Reply to {{ row.text }}");
  await app.click("All");
  await app.click("Back to the canvas");
  await app.click("Run 2 rows");
  await app.shows(/Last run/);
  await app.click("Show or hide the node palette");
  await checkEditor();
});

step("and in the dark", async () => {
  await app.click("Tickets");
  await app.has(1, "[data-canvas]");
  await app.quit();
  await app.launch({ GTK_THEME: "Adwaita:dark" });
  assert(await app.evaluate(() => matchMedia("(prefers-color-scheme: dark)").matches));
  await checkEditor();
});
