import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { after } from "node:test";
import { port, story } from "./support/app.js";
import { eventually } from "./support/wait.js";

/** Real jobs, each built from an empty canvas with the mouse and the keyboard, on the templates' sample data. */

const { app, step } = story();
const ROOT = join(import.meta.dirname, "../..");
cpSync(join(ROOT, "workflows"), app.folder, { recursive: true });

// Stands in for the program that opens workbooks.
writeFileSync(join(app.folder, "xdg-open"), `#!/bin/sh\nprintf %s "$1" > "${app.folder}/opened"`, { mode: 0o755 });
process.env.PATH = `${app.folder}:${process.env.PATH}`;

const PAGES = {
  "/alder": "<h1>Alder</h1><p>Alder Robotics builds picking arms for small warehouses.</p>",
  "/eider": "<h1>Eider</h1><p>Chilled haulage for food producers.</p>",
};
const site = createServer(({ url }, response) => {
  response.writeHead(url in PAGES ? 200 : 404, { "content-type": "text/html" }).end(PAGES[url]);
});
await new Promise((listening) => site.listen(0, "127.0.0.1", listening));
const host = `127.0.0.1:${site.address().port}`;
after(() => site.close());

async function startWith(name) {
  await app.click("Library");
  await app.click("Start empty");
  await app.shows(/Or press Tab/);
  await app.dropFile(join(app.folder, name), { x: 400, y: 260 });
  await app.shows(/Next, add an AI step/);
}

/** Leaves the open node, and adds and opens the one after it. */
async function next(search) {
  await app.click("Back to the canvas");
  await app.addNode(search);
  await app.press("Enter");
}

/** Types a line into each item of a list, from its first. */
async function list(first, ...lines) {
  await app.fill(first, lines[0]);
  for (const line of lines.slice(1)) {
    await app.press("Enter");
    await app.type(line);
  }
}

async function addSheet(from, output) {
  await app.click("Tidy");
  await app.drag(port(from, `${output} output`), port("save_to_a_file", "main input"));
}

/** Runs every row, and reads the workbook that appears. */
async function deliver(name) {
  await app.choose("Run", "All rows");
  await eventually(() => assert(existsSync(join(app.folder, name)), `${name} has not appeared`));
  await app.shows(/Last run/, { css: "header" });
  const script = join(ROOT, "tests/read_workbook.py");
  return JSON.parse(execFileSync("/usr/bin/python3", [script, join(app.folder, name)], { encoding: "utf8" }));
}

const lines = ({ rows }, ...columns) => rows.map((row) => columns.map((name) => String(row[name])).join(" | "));

step("a new user gets from launch to a tested prompt on their own file in at most ten clicks", async () => {
  await app.evaluate(() => {
    // The drag of the file is the first.
    window.clicks = 1;
    addEventListener("pointerdown", () => window.clicks++, { capture: true });
  });
  await app.dropFile(app.writeFile("mine.csv", "id,note\n1,The lift is stuck\n"), { x: 400, y: 260 });
  await app.click("Prompt");
  await app.focusIsOn({ css: ".cm-content" });
  await app.type("How urgent is this? {{ row.note }}");
  await app.click("Connect a provider");
  await app.shows(/is running on this computer/);
  await app.fill("Base URL", app.provider.baseUrl);
  await app.fill("Key", app.provider.key);
  await app.click("Test connection");
  await app.click("small");
  await app.click("Connect");
  await app.click("Test 1 row");
  await app.rows("Output rows", ([first]) => assert.equal(first.result, "How urgent is this? The lift is stuck"));
  // A cloud provider takes as many: two to choose it, and none for its address or its key.
  assert.equal(await app.evaluate(() => window.clicks), 9);
  await app.click("Back to the canvas");
});

step("survey answers are coded into themes, and delivered as a workbook with a chart that opens", async () => {
  await startWith("code-survey/survey.csv");
  await app.click("Classify");
  await list("Name of category 1", "Price", "Crowding", "Classes", "Staff", "Cleanliness");
  await app.choose("Insert column", "answer");
  await next("pivot");
  await app.click("category");
  await app.click("Add result");
  await next("chart");
  await app.click("Use Untitled workflow results.xlsx");
  await app.click("count");
  await app.click("Back to the canvas");
  await addSheet("classify", "main");

  const name = "code-survey/Untitled workflow results.xlsx";
  const { "Group and total": themes, Classify: answers } = await deliver(name);
  assert.deepEqual(lines(themes, "category", "count").slice(0, 3), ["Price | 7", "Crowding | 6", "Staff | 3"]);
  assert.deepEqual(themes.charts, ["$B$2:$B$7"]);
  assert.equal(lines(answers, "respondent", "category")[23], "R024 | Price");

  await app.openNode("save_to_a_file");
  await app.click("Open the last result");
  await eventually(() => assert.equal(readFileSync(join(app.folder, "opened"), "utf8"), join(app.folder, name)));
  await app.click("Back to the canvas");
});

step("fields are pulled from invoice PDFs and reconciled with a ledger", async () => {
  await startWith("reconcile-invoices/invoices");
  await app.click("Extract");
  await list("Name of field 1", "invoice", "total");
  await app.choose("Type of field 2", "Number");
  await next("vlookup");
  await app.click("Choose a file…");
  // A spare Return for the dialog would press the button again.
  await app.evaluate(() => document.activeElement.blur());
  await app.answerDialog("Open a table", "reconcile-invoices/ledger.csv");
  await app.shows(/^(?!.*The table for its right input)/);
  await app.choose("Left column of pair 1", "invoice");
  await app.choose("Right column of pair 1", "reference");
  await app.click({ css: "[data-setting=ignoreCase] [role=radio]:last-of-type" });
  await next("formula");
  await app.click("Add formula");
  await app.type("difference");
  await app.fill("Value of formula 1", "=row.total - row.amount");
  await next("excel workbook chart");
  await app.fill("File", "checked.xlsx");
  await app.click("Back to the canvas");
  await addSheet("join_tables", "leftOnly");
  await addSheet("join_tables", "rightOnly");

  const [matched, unbooked, unbilled] = Object.values(await deliver("reconcile-invoices/checked.xlsx"));
  assert.deepEqual(lines(matched, "difference"), ["0", "0", "0", "-27", "0"]);
  assert.deepEqual([lines(unbooked, "invoice"), lines(unbilled, "entry")], [["EC-5531"], ["00893"]]);
});

step("tickets are triaged, and all but the urgent ones get a draft reply", async () => {
  await startWith("triage-tickets/tickets.csv");
  await app.click("Prompt");
  await app.focusIsOn({ css: ".cm-content" });
  await app.type("How soon must we answer? ");
  await app.choose("Insert column", "message");
  await app.click("Add column");
  await app.type("priority");
  await app.choose("Type of column 1", "Choice");
  await app.fill("Choices of column 1", "Urgent, Normal, Low");
  await next("filter");
  await app.choose("Column of test 1", "priority");
  await app.choose("Comparison of test 1", "is not");
  await app.fill("Value of test 1", "Urgent");
  await next("prompt");
  await app.focusIsOn({ css: ".cm-content" });
  await app.type("Reply to: ");
  await app.choose("Insert column", "subject");
  await next("save");
  await app.fill("File", "triaged.xlsx");
  await app.click("Back to the canvas");
  await addSheet("if", "false");

  const [drafts, urgent] = Object.values(await deliver("triage-tickets/triaged.xlsx"));
  assert.deepEqual(lines(urgent, "ticket"), ["T-2042", "T-2046", "T-2049"]);
  assert.equal(drafts.rows.length, 7);
  for (const { subject, result } of drafts.rows) assert.equal(result, `Reply to: ${subject}`);
});

step("companies are enriched from their websites, and one whose page is gone is marked", async () => {
  const companies = ["Alder", "Gone", "Eider"].map((name) => `${name},http://${host}/${name.toLowerCase()}`);
  app.writeFile("companies.csv", ["company,website", ...companies].join("\n"));
  await startWith("companies.csv");
  await app.addNode("website");
  await app.press("Enter");
  await app.choose("Insert column", "website");
  await app.choose("Keep", "A page's readable text");
  // Real sites take one click, on Public sites. This one is on the test's own computer.
  await app.click({ css: "[aria-label='Views of the node'] [role=tab]:last-of-type" });
  await app.click("Add allowed host");
  await app.type(host);
  await next("extract");
  await list("Name of field 1", "industry", "city");
  await app.choose("Insert column", "text");
  await next("save");
  await app.fill("File", "enriched.xlsx");
  await app.click("Back to the canvas");

  const { Extract: sheet } = await deliver("enriched.xlsx");
  assert.deepEqual(lines(sheet, "company", "industry", "city"), [
    "Alder | Manufacturing | Bristol",
    "Gone | null | null",
    "Eider | Logistics | Rotterdam",
  ]);
  assert.match(sheet.rows[1]._status, /^failed: .*404/);
});
