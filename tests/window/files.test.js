import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { node, story } from "./support/app.js";
import { eventually } from "./support/wait.js";

const WORKBOOK = `
import openpyxl, sys
book = openpyxl.Workbook()
for row in [["Orders in March"], [], ["id", "due", "price"], ["007", "03/04/2026", 1.5], ["008", "05/06/2026", 2]]:
    book.active.append(row)
people = book.create_sheet("People")
people["A1"], people["A2"] = "name", "Ada"
book.save(sys.argv[1])`;

const CHART_VALUES = `
import openpyxl, sys
print(openpyxl.load_workbook(sys.argv[1]).active._charts[0].series[0].val.numRef.f)`;

const { app, step } = story();
const workbook = join(app.folder, "orders.xlsx");
const folder = join(app.folder, "letters");

step("a dropped workbook shows its table, and an ambiguous date asks for a locale", async () => {
  execFileSync("/usr/bin/python3", ["-c", WORKBOOK, workbook]);
  await app.dropFile(workbook, { x: 250, y: 260 });
  await app.rows("Rows of Orders", ([first]) => assert.equal(first.id, "007"));
  await app.openNode("orders");
  await app.choose("Type of due", "Date");
  await app.shows(/3 April 2026 or 4 March 2026/, { css: "[data-setting=locale]" });
  await app.choose("Type of due", "Text");
  await app.has(0, "[data-setting=locale] [role=alert]");
});

step("another sheet can be chosen", async () => {
  await app.choose("Type of due", "Automatic");
  await app.choose("Sheet", "People");
  await app.shows(/Ada/);
  await app.click("Back to the canvas");
});

step("a dropped folder gives a row for each document, and shows an image beside its row", async () => {
  mkdirSync(folder);
  execFileSync("convert", ["-size", "240x120", "gradient:", join(folder, "a.png")]);
  writeFileSync(join(folder, "b.txt"), "Dear Ada");
  await app.dropFile(folder, { x: 600, y: 260 });
  await app.rows("Rows of Letters", (rows) => assert.equal(rows[1].text, "Dear Ada"));
  await app.click("Open row 1");
  await app.has(1, "[aria-label='Row details'] img");
  await eventually(async () =>
    assert.equal(await app.evaluate(() => document.querySelector("aside img").naturalWidth), 240),
  );
});

step("a workbook is saved with a chart of the chosen column", async () => {
  await app.dropFile(app.writeFile("sales.csv", "region,total\nNorth,12\nSouth,30\n"), { x: 250, y: 380 });
  await app.shows(/2 rows/, node("sales"));
  await app.addNode("file.write");
  await app.press("Enter");
  await app.click("Browse…");
  const saved = await app.answerDialog("Save a table", "chart.xlsx");
  await app.click({ css: "[data-setting=chartValues] button:last-of-type" });
  await app.click("Back to the canvas");
  await app.click("Run");
  await app.shows(/Wrote 2 rows/);
  assert.match(execFileSync("/usr/bin/python3", ["-c", CHART_VALUES, saved], { encoding: "utf8" }), /\$B\$2:\$B\$3/);
});
