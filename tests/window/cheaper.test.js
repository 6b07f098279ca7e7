import assert from "node:assert/strict";
import { story } from "./support/app.js";

const OFFERS = { css: "[aria-label='Ways to pay less']" };
const { app, step } = story();

step("a trial spends nothing until it is asked for, and its offer is adopted in one click", async () => {
  await app.click("Settings");
  await app.click("Connect a provider");
  await app.connect();
  await app.click("Close");
  const reviews = Array.from({ length: 80 }, (_, number) => `Review ${number}`);
  await app.dropFile(app.writeFile("reviews.csv", ["text", ...reviews].join("\n")), { x: 400, y: 300 });
  await app.addNode("ai.sentiment");
  await app.press("Enter");

  await app.click("Make it cheaper");
  await app.shows(/on 60 of your 80 rows/);
  assert.equal(await app.provider.calls(), 0);
  await app.click("Run the trial");
  await app.shows(/20 rows per call.*\d+%\s+saved/s, OFFERS);
  assert.equal(await app.provider.calls(), 63);
  await app.click("Use: 20 rows per call");
  await app.shows(/In use/, OFFERS);
  await app.click("Done");
  await app.click("Settings");
  await app.shows(/^20$/, { css: "input[aria-label='Rows per call']" });
});

step("a cascade adds a column that names the stage of each answer", async () => {
  await app.click({ css: "[role=radiogroup][aria-label=Cascade] [role=radio]:last-of-type" });
  await app.shows(/95%/, { css: "button[aria-label=Agreement]" });
  await app.click("Data");
  await app.shows(/answeredBy.*strong model/s);
});
