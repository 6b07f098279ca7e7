import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { node, story } from "./support/app.js";
import { eventually } from "./support/wait.js";

const ROWS = 400;
const IN_FLIGHT = 4;
const DIALOG = { css: "[role=dialog] form" };

const { app, step } = story({ latencyMs: 150 });

async function moreCallsAreMade(start) {
  const made = await app.provider.calls();
  await start();
  await eventually(async () => assert((await app.provider.calls()) > made + 2 * IN_FLIGHT));
}

async function resume() {
  await app.click("Resume…");
  await app.shows(/To finish \d+ calls/, DIALOG);
  await app.click("Resume");
}

step("a run pauses at the cap, and says so", async () => {
  const lines = Array.from({ length: ROWS }, (_, index) => `Review ${index} ${"word ".repeat(400)}`);
  await app.dropFile(app.writeFile("reviews.csv", `text\n${lines.join("\n")}`), { x: 400, y: 300 });
  await app.click("Settings");
  await app.fill("The cap in dollars", "0.003");
  await app.click("Save limits");
  await app.click("Connect a provider");
  await app.connect();
  await app.click("Close");
  await app.shows(/cap \$0\.003/, { css: "header" });

  await app.addNode("ai.prompt");
  await app.openNode("prompt");
  await app.fill({ css: ".cm-content" }, "Summarise {{ row.text }}");
  await app.click("All");
  await app.click("Back to the canvas");
  await app.click("Run 400 rows");
  await app.shows(/The last run is paused\..*cap of \$0\.003/);
  const [, spent] = await app.shows(/Last run \$([\d.]+)/);
  assert(Number(spent) > 0 && Number(spent) <= 0.003);
});

step("it resumes under a higher cap, is not quit by accident, and ends at Stop", async () => {
  await moreCallsAreMade(async () => {
    await app.click("Resume…");
    await app.fill("The cap in dollars", "1");
    await app.click("Resume");
  });
  await app.askToQuit();
  await app.shows(/A run is in progress/);
  await app.click("Cancel");
  await app.click("Stop");
  await app.shows(/Stopped · \d+ calls/);
  assert((await app.provider.calls()) < ROWS);
});

step("after a crash Resume is offered at launch, and only the calls in flight are bought again", async () => {
  await moreCallsAreMade(resume);
  await app.kill();
  await app.launch();
  await app.shows(/The last run is paused/);
  await resume();
  await app.shows(/Done 400 rows/, node("prompt"));
  const calls = await app.provider.calls();
  assert(calls >= ROWS && calls <= ROWS + 2 * IN_FLIGHT, `${calls} calls were made`);
});

step("it was one run all along, whose receipt has a line for each row", async () => {
  await app.click("Runs");
  await app.has(1, "ul[aria-label=Runs] li");
  await app.click("Save receipt…");
  const path = await app.answerDialog("Save a table", "receipt.csv");
  await app.shows(/Receipt saved/);
  assert.equal(readFileSync(path, "utf8").trim().split("\n").length, 1 + ROWS);
});

step("the spending agrees with the run's cost", async () => {
  const [, cost] = await app.shows(/Last run (\$[\d.]+)/);
  await app.click("Spending");
  assert.equal((await app.shows(/^Spent (\S+)/, { css: "[aria-label=Spent]" }))[1], cost);
  assert.equal((await app.shows(/office\/small (\S+)/, { css: "[aria-label='By model']" }))[1], cost);
});
