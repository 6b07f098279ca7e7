import assert from "node:assert/strict";
import { assertAccessible } from "./support/accessibility.js";
import { CANVAS, node, story } from "./support/app.js";
import { scriptedModel } from "./support/model.js";

const { app, step } = story();
const model = await scriptedModel();
const PANEL = { css: "aside[aria-label=Assistant]" };

async function ask(words, reply) {
  model.willSay(JSON.stringify(reply));
  await app.fill("Request", words);
  await app.press("Enter");
  await app.shows(new RegExp(reply.reply), PANEL);
}

step("a job that is described in the library is marked up on the canvas, and the model sees no cell", async () => {
  await app.click("Describe a job…");
  await app.click("Connect a provider");
  await app.connect(model);
  await app.dropFile(app.writeFile("tickets.csv", "id,text\n1,Charged twice\n"), { x: 300, y: 250 });
  await app.has(1, node("tickets").css);
  await ask("Draft replies", {
    reply: "I draft a reply to each",
    nodes: [
      { id: "reply", kind: "ai.prompt", config: { prompt: "Reply to {{ row.text }}" } },
      { id: "save", kind: "file.write", config: { path: "planted.csv" } },
    ],
    wire: [
      { from: "tickets", to: "reply" },
      { from: "reply", to: "save" },
    ],
  });
  await app.has(2, ".react-flow__node.proposed");
  await app.has(2, ".react-flow__edge.proposed");
  await app.shows(/1 call .*Left for you Save: Choose.*Reply to \{\{ row.text \}\}/, PANEL);
  assert.doesNotMatch(model.heard(), /Charged twice/);
});

step("accepting keeps an edit that was made meanwhile, and is one step to undo", async () => {
  await app.fill("Workflow name", "Replies");
  await app.click("Accept");
  await app.has(0, ".proposed");
  await app.has(3, ".react-flow__node");
  await app.press("Control+z");
  await app.has(1, ".react-flow__node");
  await app.shows(/^Replies$/, "Workflow name");
  await app.press("Control+Shift+z");
  await app.has(2, ".react-flow__edge");
});

step("a change is refined by a follow-up, and discarding it leaves the workflow as it was", async () => {
  await ask("Be kind", {
    reply: "It is kinder",
    nodes: [{ id: "reply", config: { prompt: "Reply kindly to {{ row.text }}" } }],
  });
  await ask("And save nothing", { reply: "Nothing is saved", remove: ["save"] });
  await app.shows(/Changed Prompt.*Removed/, CANVAS);
  await app.shows(/^kindly$/, { css: "aside ins" });
  await assertAccessible(app, "a proposal");
  await app.click("Discard");
  await app.shows(/Needs setup/, node("save"));
  await app.openNode("reply");
  await app.shows(/^Reply to text$/, "Prompt");
});
