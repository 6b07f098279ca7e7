import assert from "node:assert/strict";
import { assertAccessible } from "./support/accessibility.js";
import { story } from "./support/app.js";

const { app, step } = story();
const GRID = "Records of contacts";
const cell = (row, column) => ({ css: `[aria-rowindex="${row + 1}"] [aria-colindex="${column}"]` });
const columnIs = (name, texts) =>
  app.rows(GRID, (rows) =>
    assert.deepEqual(
      rows.map((row) => row[name]),
      texts,
    ),
  );

step("a dropped spreadsheet becomes a table of records, whose cells keep their text", async () => {
  await app.click("Data");
  await app.shows(/Keep contacts, tickets or tasks here/);
  const file = app.writeFile("contacts.csv", "email,status,code\nada@x.test,new,00123\nbo@x.test,won,1.00\n");
  await app.dropFile(file, { x: 700, y: 300 });
  await app.shows(/email/, "Key");
  await app.click({ css: "form [type=submit]" });
  await columnIs("code", ["00123", "1.00"]);
});

step("a cell is edited by typing, and the edit is in the record's history until it is undone", async () => {
  await app.click(cell(1, 3));
  await app.press("v");
  await app.focusIsOn("Edit tags");
  await app.type("ip, late");
  await app.press("Tab");
  await columnIs("tags", ["late; vip", ""]);
  await app.press("Space");
  await app.shows(/Added the tag “vip” You/, { css: "[aria-label=History]" });
  await assertAccessible(app, "a table of records");
  await app.press("Escape", "Control+z");
  await columnIs("tags", ["", ""]);
});

step("a workflow finds the new records and sets their status", async () => {
  await app.click("Workflows");
  await app.click("Start empty");
  await app.addNode("records.find");
  await app.press("Enter");
  await app.choose({ css: "[data-setting=table] button" }, "contacts");
  await app.click("new");
  await app.click("Back to the canvas");
  await app.addNode("records.save");
  await app.press("Enter");
  await app.choose({ css: "[data-setting=table] button" }, "contacts");
  await app.fill({ css: "[data-setting=status] .cm-content" }, "seen");
  await app.click("Back to the canvas");
  await app.click("Run");
  await app.shows(/Done/);
  await app.click("Library");
  await app.click("Data");
  await columnIs("status", ["seen", "won"]);
});

step("the run's page lists what it changed, and undoes it", async () => {
  await app.click("Runs");
  await app.click("Review and undo…");
  await app.shows(/ada@x.test contacts Changed status from “new” to “seen”/);
  await app.click("Undo these changes");
  await app.shows(/Undid 1 change/);
  await app.press("Escape");
  await app.click("Data");
  await columnIs("status", ["new", "won"]);
});
