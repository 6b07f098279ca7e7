import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { node, port, story } from "./support/app.js";
import { eventually } from "./support/wait.js";

const ROWS = 120;
const tickets = Array.from({ length: ROWS }, (_, index) => ({
  id: String(index + 1).padStart(5, "0"),
  customer: ["Acme", "Zoë & Søn", "Birch"][index % 3],
  text: `Order ${index + 1} is late`,
}));

// Slow enough that the run lasts some seconds, and can be watched.
const { app, step } = story({ latencyMs: 150 });
const HEADER = { css: "header" };
let runCost;

step("a provider is connected with a key, which no file of the library holds", async () => {
  await app.click("Settings");
  await app.click("Connect a provider");
  await app.shows(/is running on this computer/);
  await app.fill("Base URL", app.provider.baseUrl);
  await app.fill("Key", "sk-wrong");
  await app.click("Test connection");
  await app.shows(/key/i, { css: "form [role=alert]" });

  await app.connect();
  await app.shows(/office small · \$0\.10 \/ \$0\.50/);
  await app.click("Close");
  for (const file of readdirSync(app.home, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  )) {
    assert(!readFileSync(join(file.parentPath, file.name)).includes(app.provider.key), `${file.name} holds the key`);
  }
});

step("a CSV dropped on the canvas becomes a node, with its rows beneath", async () => {
  const csv = ["id,customer,text", ...tickets.map((ticket) => Object.values(ticket).join(","))].join("\n");
  await app.click("Start empty");
  await app.fill("Workflow name", "Support triage");
  await app.dropFile(app.writeFile("tickets.csv", csv), { x: 250, y: 260 });
  await app.shows(/120 rows/, node("tickets"));
  await app.rows("Rows of Tickets", (rows) => assert.deepEqual(rows.slice(0, 3), tickets.slice(0, 3)));
});

step("a wire is dragged from the table to an AI node", async () => {
  await app.addNode("ai.prompt");
  // A new node comes wired to the one before it.
  await app.clickMiddleOf({ css: ".react-flow__edge-path" });
  await app.press("Delete");
  await app.has(0, ".react-flow__edge");

  await app.drag(port("tickets", "main output"), port("prompt", "main input"));
  await app.has(1, "[aria-label='Wire from Tickets to Prompt']");
  await app.shows(/Needs setup/, node("prompt"));
});

step("a prompt is written with column chips, picked or completed, and shown as it will be sent", async () => {
  await app.openNode("prompt");
  await app.focusIsOn({ css: ".cm-content" });
  await app.type("Reply to ");
  await app.click("Insert column");
  await app.click("customer Acme");
  await app.focusIsOn({ css: ".cm-content" });
  await app.type(" about: {{ text");
  await app.shows(/^text/, { css: ".cm-tooltip-autocomplete:not(.cm-tooltip-autocomplete-disabled) [aria-selected]" });
  await app.press("Enter");
  await app.has(2, ".cm-content .chip");
  await app.shows(/As sent for row 1 \d+ tokens.*Reply to Acme about: Order 1 is late/);
});

step("output columns are defined in the form", async () => {
  await app.click("Add column");
  await app.fill("Name of column 1", "reply");
  await app.click("Add column");
  await app.fill("Name of column 2", "urgent");
  await app.choose("Type of column 2", "Yes/no");
  await app.rows("Output rows", ([first]) => assert.deepEqual(first, { reply: "not run", urgent: "" }));
  assert.equal(await app.provider.calls(), 0);
});

step("one selected row is tested in place, with one call", async () => {
  await app.click("Test row 2");
  await app.shows(/Test 2 rows/, HEADER);
  await app.click("Test row 1");
  await app.click({ css: "[aria-label='Input rows'] [aria-rowindex='3'] [role=gridcell]" });
  await app.shows(/Test 1 row/, HEADER);
  await app.press("Control+Enter");

  await app.rows("Output rows", ([first, second, third]) => {
    assert.match(second.reply, /Order 2 is late/);
    assert.deepEqual([first.reply, third.reply], ["not run", "not run"]);
  });
  await app.shows(/1 of 1 answered.*Row 2 .*s · \d+ tokens in, \d+ out · .*\$0\.\d+/, { css: "[aria-label=Output]" });
  await app.click("Raw reply");
  await app.shows(/"urgent"/, { css: "[aria-label=Output] pre" });
  assert.equal(await app.provider.calls(), 1);
});

step("the Run button quotes the price, leaving out the row already answered", async () => {
  await app.click("Back to the canvas");
  await app.click("Run");
  await app.shows(/First 10 rows 9 calls · 1 reused · .*\$.*All rows 119 calls · 1 reused · .*\$/, {
    css: "[aria-label='Ways to run']",
  });
  await app.press("Escape");

  await app.openNode("prompt");
  await app.click("All");
  await app.click("Back to the canvas");
  await app.shows(/Run 119 rows · 1 reused · .*\$0\.\d\d/, HEADER);
  assert.equal(await app.provider.calls(), 1);
});

step("all rows run with live progress, and the cost is shown", async () => {
  // Recorded in the page, so that a slow test machine cannot miss it between two looks.
  await app.evaluate(() => {
    window.seen = [];
    const look = () => {
      const done = document.querySelector("[role=progressbar]")?.ariaValueNow;
      const answer = document.querySelector("[aria-rowindex='2'] [aria-colindex='4']")?.textContent;
      if (done) window.seen.push({ done: Number(done), answer });
    };
    new MutationObserver(look).observe(document.body, { subtree: true, childList: true, attributes: true });
  });
  await app.click("Run 119 rows");
  [, runCost] = await app.shows(/Last run (\$0\.\d+)/, HEADER);
  await app.shows(/Done · 119 calls · 1 reused/);

  const midway = (await app.evaluate(() => window.seen)).filter(({ done }) => done > 1 && done < ROWS);
  assert(new Set(midway.map(({ done }) => done)).size >= 2, "the count did not move during the run");
  assert(
    midway.some(({ answer }) => answer?.includes("Order 1 is late")),
    "no row appeared during the run",
  );
  assert((await app.shows(/Done 120 rows · (\S+)/, node("prompt"))).includes(runCost));
  assert.equal(await app.provider.calls(), ROWS);
});

step("the saved result has every row as it was, each with its own answer", async () => {
  await app.click("Save as…");
  const path = await app.answerDialog("Save a table", "result.csv");
  await app.shows(/Table saved/);
  const [header, ...lines] = readFileSync(path, "utf8").trim().split(/\r?\n/);
  assert.equal(header, "id,customer,text,reply,urgent");
  assert.equal(lines.length, ROWS);
  for (const [index, { id, customer, text }] of tickets.entries()) {
    assert.match(lines[index], new RegExp(`^${id},${customer},${text},.*${text}"?,(true|false)$`));
  }
});

step("the exported workflow holds no key, address or absolute path", async () => {
  await app.click("Export");
  await app.click("Save file…");
  const path = await app.answerDialog("Export workflow", "triage.json");
  await app.shows(/Workflow exported/);
  const text = readFileSync(path, "utf8");
  for (const secret of [app.provider.key, app.provider.baseUrl, app.folder])
    assert(!text.includes(secret), `the export holds ${secret}`);

  const { name, nodes, edges } = JSON.parse(text);
  assert.equal(name, "Support triage");
  assert.deepEqual(edges, [{ from: "tickets", to: "prompt" }]);
  assert.equal(nodes[0].config.path, "tickets.csv");
  assert.equal(nodes[1].config.prompt, "Reply to {{ row.customer }} about: {{ row.text }}");
  assert.deepEqual(nodes[1].config.outputSchema.properties, { reply: { type: "string" }, urgent: { type: "boolean" } });
});

step("after a quit everything is there, the last keystroke too, with no new calls", async () => {
  await app.fill("Workflow name", "Triage, final");
  await app.quit();
  await app.launch();

  await app.shows(/^Triage, final$/, "Workflow name");
  await app.shows(/Done 120 rows/, node("prompt"));
  assert((await app.shows(/Last run (\S+) .*Run · 120 reused · no new calls/, HEADER)).includes(runCost));
  await app.rows("Rows of Prompt", (rows) => assert.match(rows[2].reply, /Order 3 is late/));

  await app.click("Runs");
  await app.shows(/Done 120 rows/, { css: "ul[aria-label=Runs]" });
  await app.rows("Rows of Prompt", (rows) => assert.match(rows[0].reply, /Order 1 is late/));
  await app.click("Editor");
  assert.equal(await app.provider.calls(), ROWS);
});

step("the key still works from the keychain", async () => {
  await app.openNode("prompt");
  await app.click("Ask again");
  await app.shows(/1 of 1 answered/);
  assert.equal(await app.provider.calls(), ROWS + 1);
});

step("an edited prompt makes the node stale, with the last run's rows still at hand, until it is undone", async () => {
  await app.fill({ css: ".cm-content" }, "Shout {{ row.text }}");
  await app.click("Back to the canvas");
  await app.shows(/Stale/, node("prompt"));
  await app.rows("Rows of Prompt", ([first]) => assert.equal(first.reply, "not run"));
  await app.click("Show last run");
  await app.rows("Rows of Prompt", ([first]) => assert.match(first.reply, /Order 1 is late/));

  await app.openNode("prompt");
  await eventually(async () => {
    await app.press("Control+z");
    assert(await app.evaluate(() => document.querySelector(".cm-content").textContent.startsWith("Reply to")));
  });
  await app.click("Back to the canvas");
  await app.shows(/Done 120 rows/, node("prompt"));
});
