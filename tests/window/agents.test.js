import assert from "node:assert/strict";
import { story } from "./support/app.js";

const { app, step } = story();
const STEPS = { css: "[aria-label=Steps]" };

async function openTemplate(name, id) {
  await app.click(name);
  await app.openNode(id);
}

step("a test of an agent lists its actions step by step", async () => {
  await app.click("Settings");
  await app.click("Connect a provider");
  await app.connect();
  await app.click("Close");
  await openTemplate("Act on replies to a mailing", "agent");
  await app.click("Test 1 row");
  await app.shows(/Listed, not applied[\s\S]*Would add the tag "interested" to ines@example.com/, STEPS);
  assert.equal(await app.provider.calls(), 2);
});

step("a grant that is unticked is refused", async () => {
  await app.click("Remove action 1");
  await app.click("Test 1 row");
  await app.shows(/Refused[\s\S]*There is no tool "add_tag_in_contacts"/, STEPS);
});

step("a capability's problem is shown at its own setting, and its evidence in the trace", async () => {
  await app.click("Back to the canvas");
  await app.click("Library");
  await openTemplate("Audit refund requests", "audit");
  await app.click("Capability multiply");
  await app.fill("Name of argument 1", "many");
  await app.shows(/There is no argument "count"/);
  await app.fill("Name of argument 1", "count");
  await app.has(0, "[aria-label='Needs setup']");
  await app.click("Test 1 row");
  await app.shows(/This test needs earlier nodes/);
  await app.click("Test · under");
  await app.shows(/"total":19/, STEPS);
});
