import assert from "node:assert/strict";
import { renameSync } from "node:fs";
import { node, story } from "./support/app.js";

const HTML = "<img src=x onerror=alert(1)><b>bold</b>";
const PROMPT = { css: "[data-setting=prompt] .cm-content" };
const SCHEMA = { css: "[data-setting=outputSchema] .cm-content" };
const problemAt = (setting) => ({ css: `[data-setting=${setting}] [role=alert]` });

const { app, step } = story();
const csv = app.writeFile("notes.csv", `text\n${HTML}\n[malformed] please\nfine\n`);

step("HTML in a cell stays text", async () => {
  await app.click("Choose a file…");
  await app.answerDialog("Open a table", "notes.csv");
  await app.rows("Rows of Notes", ([first]) => assert.equal(first.text, HTML));
  await app.has(0, "#root img, #root b");
});

step("an AI node with no provider offers to connect one", async () => {
  await app.addNode("ai.prompt");
  await app.click("Connect a provider");
  await app.connect();
});

step("a mistyped column is named with the nearest one, and the list of problems leads to it", async () => {
  await app.openNode("prompt");
  await app.fill(PROMPT, "Say {{ row.txet }}");
  await app.shows(/txet.*text/, problemAt("prompt"));

  await app.click("Back to the canvas");
  await app.shows(/Needs setup/, node("prompt"));
  await app.click("1 problem");
  await app.click({ css: "[aria-label=Problems] button" });
  await app.focusIsOn(PROMPT);
  await app.fill(PROMPT, "Say {{ row.text }}");
  await app.has(0, problemAt("prompt").css);
});

step("a schema that is not valid is marked, and kept as typed across a restart", async () => {
  const draft = '{"type": "object", "properties":';
  await app.click("JSON Schema");
  await app.fill(SCHEMA, draft);
  await app.shows(/JSON/, problemAt("outputSchema"));

  await app.quit();
  await app.launch();
  await app.openNode("prompt");
  assert.equal((await app.shows(/.+/, SCHEMA))[0], draft);

  await app.fill(SCHEMA, '{"type": "object", "properties": {"echo": {"type": "strang"}}}');
  await app.shows(/strang/, problemAt("outputSchema"));
  await app.fill(SCHEMA, '{"type": "object", "properties": {"echo": {"type": "string"}}, "required": ["echo"]}');
  await app.has(0, problemAt("outputSchema").css);
  assert.equal(await app.provider.calls(), 0);
});

step("a malformed reply fails its own row after one repair, and can be read", async () => {
  await app.click("Back to the canvas");
  await app.click("Run");
  await app.click("All rows");
  await app.shows(/1 failed/, node("prompt"));
  await app.rows("Rows of Prompt", ([first, second, third]) => {
    assert.match(first.echo, /<b>bold<\/b>/);
    assert.match(second.echo, /^Failed: .*JSON/);
    assert.match(third.echo, /fine/);
  });
  await app.has(0, "#root img, #root b");
  assert.equal(await app.provider.calls(), 4);

  await app.click("Failed 1");
  await app.rows("Rows of Prompt", (rows) =>
    assert.deepEqual(
      rows.map(({ text }) => text),
      ["[malformed] please"],
    ),
  );
  await app.click("Open row 2");
  await app.shows(/Prompt as sent.*Say \[malformed\] please.*Reply.*Repair/, { css: "[aria-label='Row details']" });
});

step("retrying asks again for the failed row alone", async () => {
  await app.click("Retry failed…");
  await app.click("Retry failed");
  await app.shows(/Incomplete · 6 calls/);
  assert.equal(await app.provider.calls(), 6);
});

step("a file that has gone is named at its node, and nothing can run", async () => {
  await app.quit();
  renameSync(csv, `${csv}.moved`);
  await app.launch();
  await app.shows(/Needs setup/, node("notes"));
  await app.click("1 problem");
  await app.shows(/^Notes .*notes\.csv/, { css: "[aria-label=Problems]" });
  await app.shows(/^Run$/, { css: "header button:disabled" });
  assert.equal(await app.provider.calls(), 6);
});
