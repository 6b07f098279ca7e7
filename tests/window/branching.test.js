import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { node, story } from "./support/app.js";

const { app, step } = story();
const output = join(app.folder, "billing.csv");
const orders = Array.from(
  { length: 30 },
  (_, index) => `${index + 1},${["Billing", "Access", "Other"][index % 3]},${10 * (index + 1)}`,
);

async function addAndOpen(search) {
  await app.addNode(search);
  await app.press("Enter");
}

step("a condition is built in the form, and each branch's rows can be seen", async () => {
  await app.dropFile(app.writeFile("orders.csv", `id,topic,total\n${orders.join("\n")}`), { x: 400, y: 300 });
  await addAndOpen("flow.if");
  await app.choose("Column of test 1", "total");
  await app.choose("Comparison of test 1", "is more than");
  await app.fill("Value of test 1", "60");
  await app.choose("Output port", "false · 6");
  await app.rows("Rows of", (rows) =>
    assert.deepEqual(
      rows.map(({ total }) => total),
      ["10", "20", "30", "40", "50", "60"],
    ),
  );
  await app.click("Formula");
  await app.shows(/^row\.total > 60$/, "Condition");
  await app.click("Back to the canvas");
});

step("each case of a switch is a port, which keeps its wire when the case is retyped", async () => {
  await addAndOpen("flow.switch");
  await app.fill({ css: ".cm-content" }, "{{ row.topic }}");
  await app.click("Add case");
  await app.type("Money");
  await app.press("Enter");
  await app.type("Access");
  await app.click("Back to the canvas");
  await app.shows(/Money Access · 8 otherwise · 16/, node("switch"));

  await addAndOpen("file.write");
  await app.fill("File", output);
  await app.click("Back to the canvas");
  await app.openNode("switch");
  await app.fill("case 1", "Billing");
  await app.click("Back to the canvas");
  await app.shows(/8 rows/, node("save_to_a_file"));
});

step("a test of the whole workflow shows the branches taken, and writes nothing", async () => {
  await app.click("Test");
  await app.click("Test on the first 10 rows");
  await app.shows(/Showing a test on sample rows/);
  await app.shows(/Done 2 rows Would write/, node("save_to_a_file"));
  await app.click(node("save_to_a_file"));
  await app.rows("Rows of", (rows) =>
    assert.deepEqual(
      rows.map(({ id }) => id),
      ["7", "10"],
    ),
  );
  assert(!existsSync(output));
  await app.click("Back to all rows");
  await app.shows(/8 rows/, node("save_to_a_file"));
});

step("a workflow's inputs are asked for before it runs", async () => {
  await addAndOpen("trigger.manual");
  await app.click("Add input");
  await app.type("least");
  await app.choose("Type of input 1", "Number");
  await app.click("Required of input 1");
  await app.click("Back to the canvas");
  await app.openNode("if");
  await app.click("Formula");
  await app.fill("Condition", "row.total > ctx.least");
  await app.click("Back to the canvas");

  await app.click("Run");
  await app.fill("least", "240");
  await app.click("Run the workflow");
  await app.shows(/Wrote 2 rows/);
  assert.deepEqual(readFileSync(output, "utf8").trim().split(/\r?\n/), [
    "id,topic,total",
    "25,Billing,250",
    "28,Billing,280",
  ]);
});
