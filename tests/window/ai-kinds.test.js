import assert from "node:assert/strict";
import { CANVAS, node, story } from "./support/app.js";

const { app, step } = story();

step("the first example needs no provider, and a model that cannot be downloaded is explained", async () => {
  await app.click({ css: "main li button" });
  await app.shows(/Run \d+ rows · \$0/, { css: "header" });
  await app.click("Run");
  await app.shows(/download/i, { css: "[role=alert]" });
});

step("suggested categories are a draft to edit, and then sort a row", async () => {
  await app.click("Library");
  await app.click("Settings");
  await app.click("Connect a provider");
  await app.connect();
  await app.click("Close");
  await app.dropFile(app.writeFile("notes.csv", "text\nI was charged twice\nI cannot sign in\n"), { x: 400, y: 300 });
  await app.addNode("ai.classify");
  await app.press("Enter");

  await app.click("Suggest categories");
  await app.shows(/A draft from a sample/);
  await app.fill("Name of category 1", "Billing");
  await app.click("Use these categories");
  await app.shows(/^Billing$/, "Name of category 1");
  assert.equal(await app.provider.calls(), 1);

  await app.click("Test 1 row");
  await app.shows(/1 of 1 answered/);
  await app.rows("Output rows", ([first, second]) =>
    assert.deepEqual([first.category, second.category], ["Billing", "not run"]),
  );
});

step("a test says first that an earlier node would cost something, and spends nothing if declined", async () => {
  await app.click("Back to the canvas");
  await app.addNode("ai.prompt");
  await app.press("Enter");
  await app.fill({ css: ".cm-content" }, "Sum up {{ rows }}");
  await app.click("Once for the whole table");
  const before = await app.provider.calls();

  await app.click("Test the table");
  await app.shows(/needs earlier nodes to run first Classify: 1 call, .*\$/);
  await app.click("Cancel");
  assert.equal(await app.provider.calls(), before);

  await app.choose("Test the table", "Test ·");
  await app.shows(/1 of 1 answered/);
  await app.rows("Output rows", (rows) => assert.equal(rows.length, 1));
  assert.equal(await app.provider.calls(), before + 2);
});

step("the example that chains every AI kind reaches its end in a test of the whole workflow", async () => {
  await app.click("Back to the canvas");
  await app.click("Library");
  await app.click("Tour every AI step");
  await app.click(node("handled"));
  await app.click("Test");
  await app.click("Test on");
  await app.shows(/Showing a test on sample rows \w+ \d\d calls/);
  await app.rows("Rows of", (rows) => assert.match(rows[0].category, /\w/));
  assert(!(await app.shows(/.+/, CANVAS))[0].includes("Not reached"));
});
