import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { node, story } from "./support/app.js";
import { BUILD } from "./support/processes.js";

const BANNER = { css: "[role=status]" };
const HEADER = { css: "header" };

const { app, step } = story();

function addProvider(name, kind) {
  const { baseUrl, key } = app.provider;
  const options = `provider add ${name} --kind ${kind} --base-url ${baseUrl} --model small --price 1,2 --key-stdin`;
  execFileSync(join(BUILD, "rowmill"), options.split(" "), { input: key, env: { ...process.env, ...app.env } });
}

step("packs and a batch are set on the Settings tab, and the quote follows", async () => {
  addProvider("office", "openai");
  const tickets = Array.from({ length: 6 }, (_, row) => `ticket ${row}`);
  await app.dropFile(app.writeFile("tickets.csv", `text\n${tickets.join("\n")}`), { x: 400, y: 300 });
  await app.addNode("ai.prompt");
  await app.openNode("prompt");
  await app.fill({ css: ".cm-content" }, "Sum up {{ row.text }}");
  await app.click("All");
  await app.click({ css: "[aria-label='Views of the node'] [role=tab]:last-child" });
  await app.fill("Rows per call", "3");
  await app.click({ css: "[aria-label='Wait for half price'] :last-child" });
  await app.click("Back to the canvas");
  await app.shows(/Run 6 rows · .* within 24 h/, HEADER);
});

step("a run waits for its batch, and is picked up at the next launch", async () => {
  await app.click("Run 6 rows");
  await app.shows(/6 rows in a batch at office/, BANNER);
  await app.shows(/In a batch/, node("prompt"));
  await app.click("Check now");
  await app.shows(/Still waiting/);
  await app.quit();
  await app.provider.endBatches();
  await app.launch();
  await app.shows(/Done · 2 calls/);
  await app.shows(/Done/, node("prompt"));
  assert.equal(await app.provider.calls(), 2);
});
