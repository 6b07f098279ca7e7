import assert from "node:assert/strict";
import { story } from "./support/app.js";

const { app, step } = story();

step("a model server running on this computer is offered, and connects with no typing", async () => {
  await app.click("Settings");
  await app.click("Connect a provider");
  await app.click("Use lm-studio");
  await app.click("Connect");
  await app.shows(/lm-studio \w+ · free/);
});

step("choosing a cloud provider fills in its name and address, and drops a key typed for another", async () => {
  await app.click("Connect a provider");
  await app.fill("Key", "sk-for-someone-else");
  await app.choose("Provider", "Anthropic");
  await app.focusIsOn("Key");
  await app.shows(/^anthropic$/, "Name");
  await app.shows(/^https:\/\/api\.anthropic\.com/, "Base URL");
  await app.shows(/^$/, "Key");
  await app.click("Cancel");
});

step("prices that cannot be refreshed are said to be unchanged", async () => {
  await app.click("Refresh prices");
  await app.shows(/could not be fetched, and are unchanged/);
  await app.click("Close");
});

step("a preset made from a node becomes its agent, with its model and instructions", async () => {
  await app.dropFile(app.writeFile("notes.csv", "text\nhello\n"), { x: 400, y: 300 });
  await app.addNode("ai.prompt");
  await app.press("Enter");
  await app.fill({ css: ".cm-content" }, "Reply to {{ row.text }}");
  await app.choose("Agent", "New preset…");
  await app.fill("Name", "Terse");
  await app.choose("Model", "large");
  await app.fill("Instructions", "Use five words.");
  await app.click("Save preset");

  await app.shows(/^Terse$/, "Agent");
  await app.shows(/lm-studio\/large/, "Model");
  await app.click({ css: "summary" });
  await app.shows(/Use five words\..*Reply to hello/);
  assert.equal(await app.localServer.calls(), 0);
});
