import assert from "node:assert/strict";
import { CANVAS, node, story } from "./support/app.js";

const CARDS = ".react-flow__node-card";
const LIMIT = node("keep_some_rows");
const MINIMAP = { css: "[aria-label=Minimap]" };
const wire = (from, to) => `[aria-label='Wire from ${from} to ${to}']`;

const { app, step } = story();

step("a kind dragged from the palette onto a wire goes into it, as one edit", async () => {
  await app.dropFile(app.writeFile("fruit.csv", "name\npear\napple\nfig"), { x: 400, y: 300 });
  await app.addNode("table.dedupe");
  await app.click("Show or hide the node palette");
  await app.click("Fit");
  await app.drag("Keep some rows", { css: ".react-flow__edge" });
  await app.has(1, wire("Fruit", "Keep some rows"));
  await app.has(2, ".react-flow__edge");
  await app.press("Control+z");
  await app.has(2, CARDS);
  await app.has(1, ".react-flow__edge");
  await app.press("Control+y", "p");
  await app.has(0, "nav");
});

step("rows go around a disabled node", async () => {
  await app.openNode("keep_some_rows");
  await app.fill("Rows", "1");
  await app.click("Back to the canvas");
  await app.shows(/1 row/, node("remove_duplicates"));
  await app.press("d");
  await app.shows(/Disabled/, LIMIT);
  await app.shows(/Keep some rows is left out of runs/);
  await app.shows(/3 rows/, node("remove_duplicates"));
});

step("arrow keys walk the nodes, and a node is renamed in place", async () => {
  await app.press("d", "ArrowLeft", "F2");
  await app.focusIsOn("Label");
  await app.type("Orchard");
  await app.press("Enter");
  await app.shows(/^Orchard/, node("fruit"));
  await app.shows(/1 row/, LIMIT);
});

step("a note is written on the canvas, and its keys are only text", async () => {
  await app.press("n");
  await app.focusIsOn("Note");
  await app.type("add the <b>dates</b>");
  await app.press("Backspace", "Escape");
  await app.shows(/^add the <b>dates<\/b$/, { css: ".react-flow__node-note" });
  await app.has(3, CARDS);
});

step("nodes and notes are copied into a new workflow, and the command palette leads back", async () => {
  await app.press("Control+a", "Control+c", "Control+n");
  await app.shows(/Untitled/, "Workflow name");
  await app.press("Control+v");
  await app.has(3, CARDS);
  await app.has(1, ".react-flow__node-note");
  await app.shows(/1 row/, LIMIT);

  await app.press("Control+k");
  await app.focusIsOn("Search actions");
  await app.type("fruit");
  await app.shows(/^Fruit$/, { css: "[role=option][aria-selected=true]" });
  await app.press("Enter");
  await app.shows(/^Fruit$/, "Workflow name");
});

step("deleting a node in the middle closes the wire over it, and a loose node can be dropped into one", async () => {
  await app.click(LIMIT);
  await app.press("Control+x");
  await app.has(1, ".react-flow__edge");
  await app.press("Control+v");
  await app.click("Fit");
  await app.drag(LIMIT, { css: ".react-flow__edge" });
  await app.has(1, wire("Orchard", "Keep some rows"));
  await app.has(2, ".react-flow__edge");
});

step("the minimap moves the view", async () => {
  await app.press("m");
  const [before, { x, y }] = [await app.middleOf(LIMIT), await app.middleOf(MINIMAP)];
  await app.drag(MINIMAP, { x: x + 20, y });
  assert((await app.middleOf(LIMIT)).x < before.x);
  await app.click("Fit");
});

// Last, because WebDriver can no longer type capitals after a right click.
step("a right click offers what can be done with a node", async () => {
  await app.rightClick(node("fruit"));
  await app.click("Disable D");
  await app.shows(/Skipped/, LIMIT);
  await app.focusIsOn(CANVAS);
});
