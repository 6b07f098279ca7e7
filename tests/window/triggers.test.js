import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { node, story } from "./support/app.js";
import { BUILD } from "./support/processes.js";
import { eventually } from "./support/wait.js";

const BAR = { css: "[aria-label=Trigger]" };
const DIALOG = { css: "[role=dialog]" };

const { app, step } = story({ latencyMs: 200 });
let hook;

function rowmill(input, ...args) {
  execFileSync(join(BUILD, "rowmill"), args, { input, env: { ...process.env, ...app.env }, stdio: "pipe" });
}

function add(name, nodes, edges) {
  const workflow = { rowmill: 1, name, nodes: nodes.map(([id, kind, config]) => ({ id, kind, config })), edges };
  rowmill("", "import", app.writeFile(`${name}.json`, JSON.stringify(workflow)), "--trust");
}

step("a trigger is switched on once Run on is settled, with its cap in view", async () => {
  const { baseUrl, key } = app.provider;
  const provider = `--kind openai-compatible --base-url ${baseUrl} --model small --price 1,2 --concurrency 1`;
  rowmill(key, ...`provider add office ${provider} --key-stdin`.split(" "));
  const nodes = [
    ["post", "trigger.webhook", { sample: [{ text: "Hello" }] }],
    ["ask", "ai.prompt", { prompt: "{{ row.text }}" }],
  ];
  add("Intake", nodes, [{ from: "post", to: "ask" }]);
  add("Archive", [["event", "trigger.event", { workflow: "Intake", node: "ask" }]], []);
  await app.click("Triggers");
  await app.shows(/In Intake, Ask has answered ?, which starts Archive/, { css: "[aria-label='Map of workflows']" });
  await app.click("Switch on… Intake");
  await app.shows(/Cap on each run.*Set Run on to All/, DIALOG);
  await app.click("Run on all rows");
  await app.fill("The cap in dollars", "2");
  await app.click("Switch on");
  await app.shows(/cannot show it again/, DIALOG);
  hook = await app.evaluate(() => [...document.querySelectorAll("output")].map((output) => output.textContent));
  await app.click("Done");
  await app.shows(/On Starts when a program posts to it · at most \$2 a run/, BAR);
});

step("the page follows a run that a post started, stops it, and says what started it", async () => {
  const [address, token] = hook;
  const body = JSON.stringify(Array.from({ length: 1000 }, (_, row) => ({ text: `ticket ${row}` })));
  const post = () => fetch(address, { method: "POST", headers: { authorization: `Bearer ${token}` }, body });
  await eventually(async () => assert.equal((await post()).status, 202));
  await app.shows(/\d of 1,000/, node("ask"));
  await app.click({ css: "header [title^='Lets the calls']" });
  await app.shows(/Intake · Stopped/);
  await app.click("Runs");
  await app.shows(/Stopped.*Started by a post/, { css: "ul[aria-label=Runs]" });
});

step("an edit is pointed out until it is taken on", async () => {
  await app.click("Editor");
  await app.addNode("table.limit");
  await app.shows(/runs without your latest edits/, BAR);
  await app.press("Control+z");
  await app.shows(/a run Change cap…/, BAR);
});

step("with no tray to go to, closing the window says that the trigger will stop", async () => {
  await app.askToQuit();
  await app.shows(/1 trigger will stop/, DIALOG);
  await app.click("Cancel");
  await app.click("Switch off");
  await app.shows(/^Off/, BAR);
  await app.quit();
});
