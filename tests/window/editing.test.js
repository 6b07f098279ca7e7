import assert from "node:assert/strict";
import { CANVAS, node, port, story } from "./support/app.js";

const NODES = ".react-flow__node";
const WIRES = ".react-flow__edge";
const ROWS = 300_000;

const { app, step } = story();

step("a file dropped on the library starts a workflow named after it", async () => {
  const lines = Array.from({ length: ROWS }, (_, index) => `${index + 1},item ${index + 1}.`);
  await app.dropFile(app.writeFile("stock.csv", `number,name\n${lines.join("\n")}`), { x: 400, y: 300 });
  await app.shows(/^Stock$/, "Workflow name");
  await app.shows(/300,000 rows/, node("stock"));
});

step(
  "the keyboard reaches the last row of a table too tall for one element, and only a screenful is drawn",
  async () => {
    await app.click({ css: "[role=gridcell]" });
    await app.press("Control+End");
    await app.rows("Rows of Stock", (rows) => {
      assert.deepEqual(rows.at(-1), { number: String(ROWS), name: `item ${ROWS}.` });
      assert(rows.length < 50);
    });
  },
);

step("a search finds rows anywhere in the table", async () => {
  await app.fill("Search rows", "item 123456.");
  await app.rows("Rows of Stock", (rows) => assert.deepEqual(rows, [{ number: "123456", name: "item 123456." }]));
});

step("copied cells paste into a typed table", async () => {
  await app.click({ css: "[role=gridcell]" });
  await app.press("Shift+ArrowRight", "Control+c");
  await app.shows(/Copied 2 cells/);
  await app.addNode("table.inline");
  await app.press("Enter");
  await app.click("Row 1, column 1");
  await app.press("Control+v");
  await app.rows("Rows of", (rows) => assert.deepEqual(rows, [{ column1: "123456", column2: "item 123456." }]));
  await app.click("Back to the canvas");
  await app.press("Delete");
  await app.has(1, NODES);
});

step("a wire dropped on empty canvas adds a node at its end, and one undo takes both away", async () => {
  const { x, y } = await app.middleOf(port("stock", "main output"));
  await app.drag(port("stock", "main output"), { x: x + 120, y });
  await app.focusIsOn("Search nodes");
  await app.type("ai.prompt");
  await app.press("Enter");
  await app.has(1, "[aria-label='Wire from Stock to Prompt']");
  await app.press("Control+z");
  await app.has(1, NODES);
  await app.has(0, WIRES);
  await app.press("Control+y");
  await app.has(1, WIRES);
});

step("a moved node goes back on undo", async () => {
  const before = await app.middleOf(node("prompt"));
  await app.drag(node("prompt"), { x: before.x + 40, y: before.y + 60 });
  assert.notDeepEqual(await app.middleOf(node("prompt")), before);
  await app.press("Control+z");
  assert.deepEqual(await app.middleOf(node("prompt")), before);
});

step("several nodes are duplicated and deleted together", async () => {
  await app.focusIsOn(CANVAS);
  await app.press("Control+a", "Control+d");
  await app.has(1, "[aria-label='Wire from Stock 2 to Prompt 2']");
  await app.press("Delete");
  await app.has(2, NODES);
  await app.has(1, WIRES);
});

step("Tab opens the node search, and Escape leaves the canvas free to tab through", async () => {
  await app.press("Tab");
  await app.focusIsOn("Search nodes");
  await app.press("Escape");
  await app.focusIsOn("Add node");
});

step("the library duplicates, searches, deletes and restores workflows", async () => {
  const LINES = "[aria-label=Workflows] li";
  await app.click("Library");
  await app.choose("Actions for Stock", "Duplicate");
  await app.has(2, LINES);
  await app.choose("Actions for Stock copy", "Delete");
  await app.has(1, LINES);
  await app.click("Undo");
  await app.has(2, LINES);
  await app.fill("Search workflows", "copy");
  await app.has(1, LINES);
  await app.click("Stock copy");
  await app.has(2, NODES);
});
