import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { node, PROGRAM, story, TITLE } from "./support/app.js";
import * as desktop from "./support/desktop.js";
import { eventually } from "./support/wait.js";

const { app, step } = story();

/** The menu bar is shown, and hears which items are enabled, a moment after the page, so keys may have to be repeated. */
function pressUntil(keys, check) {
  return eventually(async () => {
    await desktop.press(...keys);
    await eventually(async () => assert(await app.evaluate(check), `${keys} did nothing`), 4000);
  });
}

step("the menu bar opens the help sheet", async () => {
  await pressUntil(["Escape", "alt+h", "Return"], () => document.querySelector("[role=dialog]") !== null);
  await app.shows(/Keyboard shortcuts.*Command palette Ctrl\+K/);
  await app.click("Close");
});

step("the menu bar's keys act once on the canvas, and are left to a text field", async () => {
  await app.dropFile(app.writeFile("fruit.csv", "name\npear"), { x: 400, y: 300 });
  await desktop.focus(TITLE);
  await app.click(node("fruit"));
  await app.middleOf("Duplicate");
  await desktop.press("ctrl+d");
  await app.has(2, ".react-flow__node");
  await app.click("Workflow name");
  await pressUntil(["ctrl+a", "x"], () => document.activeElement.value === "x");
  await app.has(2, ".react-flow__node");
});

step("a second launch hands over to the first", async () => {
  await promisify(execFile)(PROGRAM, { env: { ...process.env, ...app.env }, timeout: 30_000 });
  await app.shows(/^x$/, "Workflow name");
});

step("typing that never pauses is saved as it goes, and survives a kill", async () => {
  await app.evaluate(() => setInterval(() => document.execCommand("insertText", false, "o"), 20));
  await eventually(async () => {
    const [{ name }] = await app.evaluate(() => window.__TAURI_INTERNALS__.invoke("list_workflows"));
    assert.match(name, /^xo+$/);
  });
  await app.kill();
  await app.launch();
  await app.shows(/^xo+$/, "Workflow name");
});

step("the window comes back at the size that it had", async () => {
  const size = { width: 1280, height: 720 };
  await desktop.resize(TITLE, size);
  await eventually(async () => assert.equal(await app.evaluate(() => window.innerWidth), 1280));
  await app.quit();
  await app.launch();
  await desktop.hasSize(TITLE, size);
});
