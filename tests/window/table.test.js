import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { node, story } from "./support/app.js";
import { eventually } from "./support/wait.js";

const HOSTILE = "<img src=x onerror=document.title=1><script>x()</script>![a](x)";
const TICKETS = [
  ["00123", "Acme", 120, "I was charged twice"],
  ["00124", "Northwind", 9.5, "I cannot sign in"],
  ["00125", "Acme", 1000, "The parcel never came"],
  ["00126", "Birch", "NA", HOSTILE],
];
const DETAILS = { css: "[aria-label='Row details']" };

const { app, step } = story();
const cell = (row, column) => ({ css: `[aria-rowindex="${row + 1}"] [aria-colindex="${column}"]` });
const write = (rows) => app.writeFile("tickets.csv", ["id,customer,total,text", ...rows].join("\n"));
const idsAre = (grid, ...ids) =>
  app.rows(grid, (rows) =>
    assert.deepEqual(
      rows.map(({ id }) => id.slice(-1)),
      ids,
    ),
  );
const widthOf = (css) => app.evaluate((one) => document.querySelector(one).offsetWidth, css);

async function nothingIsLoadedOrRun() {
  await app.shows(/<script>x\(\)<\/script>!\[a\]\(x\)/);
  await app.has(0, "#root img[src], #root script, #root a[href]");
}

step("a column sorts and filters from its menu, by mouse or keyboard", async () => {
  await app.dropFile(write(TICKETS), { x: 400, y: 300 });
  await app.click("Menu of column total");
  await app.click("Sort largest first");
  await idsAre("Rows of Tickets", "5", "3", "4", "6");

  await app.focusIsOn("Rows of Tickets");
  await app.press("ArrowRight", "Alt+ArrowDown");
  await app.click("Filter…");
  await app.click("Acme 2");
  await app.click("Apply");
  await idsAre("Rows of Tickets", "5", "3");
  await app.choose("Menu of column total", "Filter…");
  await app.fill("To", "500");
  await app.press("Enter");
  await idsAre("Rows of Tickets", "3");
  for (const chip of ["customer is Acme", "total up to 500", "Sorted by total"]) await app.click(`Remove: ${chip}`);
  await idsAre("Rows of Tickets", "3", "4", "5", "6");
  await nothingIsLoadedOrRun();
});

step("a column is resized by dragging its edge", async () => {
  const header = "[role=columnheader][aria-label=customer]";
  const [before, grip] = [await widthOf(header), { css: `${header} [title^=Drag]` }];
  const { x, y } = await app.middleOf(grip);
  await app.drag(grip, { x: x + 60, y });
  await eventually(async () => assert.equal(await widthOf(header), before + 60));
});

step("a column's menu adds a node that is set to it, and selected rows are run at a price", async () => {
  await app.click("Settings");
  await app.click("Connect a provider");
  await app.connect();
  await app.click("Close");
  await app.choose("Menu of column text", "Rate its sentiment");
  await app.shows(/As sent for row 1.*I was charged twice/);
  await app.click("All");
  await app.click("Back to the canvas");

  await app.click(cell(3, 1));
  await app.press("Shift+ArrowDown");
  await app.click("Run 2 selected rows…");
  await app.shows(/Start 2 calls · under \$0\.01/);
  await app.click("Start");
  await app.rows("Rows of Sentiment", (rows) =>
    assert.deepEqual(
      rows.map(({ sentiment }) => sentiment === "not run"),
      [true, true, false, false],
    ),
  );
  await app.click("Open row 4");
  await app.shows(/Prompt as sent.*Reply/, DETAILS);
  await nothingIsLoadedOrRun();
});

step("an answer is fixed from the keyboard, undone like any edit, and written to the file", async () => {
  await app.click(cell(1, 5));
  await app.press("F2");
  await app.focusIsOn("Choose the right sentiment");
  await app.type("mix");
  await app.press("Enter");
  await app.has(1, `${cell(1, 5).css} [aria-label='Fixed by hand']`);
  await app.press("Control+z");
  await app.shows(/not run/, cell(1, 5));
  await app.press("Control+y");
  await app.shows(/mixed/, cell(1, 5));
  await app.click(cell(3, 5));
  await app.shows(/^Row 3/, DETAILS);
  await app.click("Correct");
  await app.has(1, `${cell(3, 5).css} [aria-label='Confirmed as correct']`);

  await app.addNode("file.write");
  await app.openNode("save_to_a_file");
  await app.fill("File", `${app.folder}/out.csv`);
  await app.click("Back to the canvas");
  write(TICKETS.toReversed());
  await app.click("Run 1 row");
  await app.shows(/Done · 1 call/);
  assert.match(readFileSync(`${app.folder}/out.csv`, "utf8"), /charged twice,mixed,1,Set by hand\.\s*$/);
});

step("a correction lapses in view when its row changes", async () => {
  write([["00123", "Acme", 120, "Thank you"], ...TICKETS.slice(1)]);
  await app.evaluate(() => window.dispatchEvent(new Event("focus")));
  await app.click(node("sentiment"));
  await app.shows(/1 correction has lapsed/);
});

step("pinned and typed rows are tested in place of the input", async () => {
  await app.openNode("sentiment");
  await app.click("Data");
  await app.click("Pin 1 ticked row");
  await app.shows(/Thank you/, "text of pinned row 1");
  await app.click("Type a row");
  await app.fill("text of pinned row 2", HOSTILE.replace("![a]", "![b]") + HOSTILE.slice(-27));
  await app.click("Prompt");
  await app.click("Test 2 pinned rows");
  await app.shows(/2 of 2 answered/);
  await app.click(cell(2, 2));
  await app.shows(/As sent for row 2/);
  await app.click("Raw reply");
  await nothingIsLoadedOrRun();
});

step("a run opens on the workflow as it was, with each node's input and output", async () => {
  await app.click("Back to the canvas");
  await app.click(node("save_to_a_file"));
  await app.press("Delete");
  await app.click("Runs");
  await app.shows(/Tickets.*Sentiment.*Save to a file/, { css: "[aria-label='The workflow as it was run']" });
  await app.has(1, `${cell(4, 5).css} [aria-label='Fixed by hand']`);
  await nothingIsLoadedOrRun();
  await app.choose("Table to show", "Input: Tickets");
  await app.rows("Rows of Sentiment", ([first]) => assert.deepEqual([first.id, first.sentiment], ["00126", undefined]));
});
