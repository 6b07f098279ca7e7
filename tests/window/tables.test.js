import assert from "node:assert/strict";
import { node, port, story } from "./support/app.js";

const { app, step } = story();
const ORDERS = "customer,price,quantity\nAcme,2.50,4\nBirch,10,3\nAcme,1.10,3\nCedar,7,1\n";
const CUSTOMERS = "name,region\nAcme,North\nBirch,South\nDune,West\n";
const COMPLETIONS = { css: ".cm-tooltip-autocomplete" };

async function addAndOpen(search) {
  await app.addNode(search);
  await app.press("Enter");
}

function tableIs(columns, ...expected) {
  return app.rows("Rows of", (rows) =>
    assert.deepEqual(
      rows.map((row) => columns.map((column) => row[column]).join(" ")),
      expected,
    ),
  );
}

async function complete(typed, offer) {
  await app.type(typed);
  await app.shows(offer, { css: `${COMPLETIONS.css} [aria-selected]` });
  await app.press("Enter");
}

step("a formula is completed from columns and functions, and can use the one above it", async () => {
  await app.dropFile(app.writeFile("orders.csv", ORDERS), { x: 200, y: 200 });
  await addAndOpen("table.columns");
  await app.click("Add formula");
  await app.type("total");
  await app.press("Tab");
  await complete("row.pr", /row\.price/);
  await complete(" * qua", /row\.quantity/);
  await app.click("Add formula");
  await app.type("rounded");
  await app.press("Tab");
  await app.type("rou");
  await app.shows(/ROUND\(2\.675, 2\) gives 2\.68/, COMPLETIONS);
  await app.press("Enter");
  await complete("row.tot", /row\.total/);
  await app.shows(/^ROUND\(row\.total\)$/, "Value of formula 2");
  await app.click("Add new name");
  await app.choose("Column of new name 1", { css: "[role=option]" });
  await app.fill("new name 1", "client");
  await tableIs(["client", "total", "rounded"], "Acme 10 10", "Birch 30 30", "Acme 3.3 3", "Cedar 7 7");
  await app.click("Back to the canvas");
});

step(
  "the last good rows stay while a formula is faulty, and formulas keep the order that they are put in",
  async () => {
    await app.openNode("edit_columns");
    await app.click("Add formula");
    await app.type("2024");
    await app.press("Tab");
    await app.type("row.total +");
    await app.shows(/These are the last good rows/);
    await tableIs(["total"], "10", "30", "3.3", "7");
    await app.type(" 1");
    await tableIs(["2024"], "11", "31", "4.3", "8");

    await app.drag("Move formula 3", { css: "[aria-label='Move formula 1']" });
    await app.shows(/total/, { css: "[data-setting=set] [role=alert]" });
    await app.click("Move formula 1");
    await app.press("ArrowDown");
    await app.has(0, "[role=alert]");
    await app.quit();
    await app.launch();
    await app.openNode("edit_columns");
    await app.shows(/^2024$/, "Name of formula 2");
    await tableIs(["2024"], "11", "31", "4.3", "8");
    await app.click("Remove formula 2");
    await app.click("Back to the canvas");
  },
);

step("rows are sorted by a column", async () => {
  await addAndOpen("table.sort");
  await app.rows("Rows of Input", (rows) => assert.equal(rows.length, 4));
  await app.choose("Column of column 1", "total");
  await app.click("Largest first of column 1");
  await tableIs(["total"], "30", "10", "7", "3.3");
  await app.click("Back to the canvas");
});

step("groups are totalled, a repeated name is pointed out, and a result with none is given one", async () => {
  await addAndOpen("table.group");
  await app.click({ css: "[data-setting=by] button" });
  await app.click("Add result");
  await app.click("Add result");
  await app.type("count");
  await app.fill("Name of result 1", "count");
  await app.shows(/"count" is here more than once/);
  await app.fill("Name of result 1", "orders");
  await app.fill("Name of result 2", "spent");
  await app.click("Add result");
  await app.choose("As of result 2", "Sum");
  await app.choose("Of column of result 2", "total");
  await tableIs(["client", "orders", "spent", "count"], "Birch 1 30 1", "Acme 2 13.3 2", "Cedar 1 7 1");
  await app.click("Back to the canvas");
});

step("a second table is joined, and the rows with no match leave by ports of their own", async () => {
  await addAndOpen("table.join");
  await app.shows(/The table for its right input/);
  await app.choose("Wire the right input from", "Orders");
  await app.choose("Right column of pair 1", "customer");
  await app.click("Back to the canvas");
  await app.dropFile(app.writeFile("customers.csv", CUSTOMERS), { x: 500, y: 420 });
  await app.has(1, node("customers").css);
  await app.click("Tidy");
  await app.drag(port("customers", "main output"), port("join_tables", "right input"));
  await app.openNode("join_tables");
  await app.choose("Left column of pair 1", "client");
  await app.choose("Right column of pair 1", "name");
  await tableIs(["client", "spent", "region"], "Birch 30 South", "Acme 13.3 North");
  await app.choose("Output port", "right only · 1");
  await tableIs(["name"], "Dune");
  await app.click("Back to the canvas");
  await app.shows(/right left only · 1 right only · 1/, node("join_tables"));
});

step("a query completes the columns of each table that is wired to it", async () => {
  await addAndOpen("table.sql");
  await app.click("Back to the canvas");
  await app.drag(port("join_tables", "leftOnly output"), port("sql_query", "main input"));
  await app.openNode("sql_query");
  await app.shows(/join_tables, or input .* join_tables_leftOnly client, orders, spent/);
  await app.click("Query");
  await complete("SELECT cli", /client/);
  await app.type(" FROM input");
  await app.press("Enter");
  await app.type("UNION ALL SELECT client FROM join_tables_leftOnly");
  await tableIs(["client"], "Birch", "Acme", "Cedar");
  await app.click("Back to the canvas");
});

step("a setting is shown only while it applies", async () => {
  await addAndOpen("table.limit");
  await app.has(1, "[data-setting=sample]");
  await app.has(0, "[data-setting=seed]");
  await app.click("On");
  await app.has(1, "[data-setting=seed]");
  await app.click("Back to the canvas");

  await addAndOpen("table.split");
  await app.choose("Column", "client");
  await app.has(1, "[data-setting=separator]");
  await app.click("Chunks");
  await app.has(0, "[data-setting=separator]");
  await app.has(1, "[data-setting=maxChars]");
  await app.click("Back to the canvas");
});

step("functions are completed in a condition and in a template", async () => {
  await addAndOpen("flow.if");
  await app.click("Formula");
  await app.click("Condition");
  await complete("len", /^LEN/);
  await complete("row.cl", /row\.client/);
  await app.press("End");
  await app.type(" > 4");
  await app.shows(/^LEN\(row\.client\) > 4$/, "Condition");
  await app.choose("Output port", "false · 1");
  await tableIs(["client"], "Acme");
  await app.click("Back to the canvas");

  await addAndOpen("flow.switch");
  await app.click({ css: ".cm-content" });
  await complete("{{ cli", /^client/);
  await complete("'s {{ upp", /^UPPER/);
  await complete("row.cl", /row\.client/);
  await app.shows(/^client's \{\{ UPPER\(row\.client\) \}\}$/, { css: ".cm-content" });
});
