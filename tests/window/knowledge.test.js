import { mkdirSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { story } from "./support/app.js";

const { app, step } = story();
const FILES = { css: "[aria-label=Files]" };

step("a dropped folder becomes a base, and each file shows its state", async () => {
  // The tests of the command line have fetched the built-in model.
  symlinkSync(join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "rowmill-tests"), join(app.home, "models"));
  mkdirSync(join(app.folder, "handbook"));
  app.writeFile("handbook/office.md", "# Pets\nAnimals must stay at home.\n# Parking\nBook a space with form PK-7.");
  app.writeFile("handbook/broken.docx", "not a zip");
  await app.click("Data");
  await app.click("No documents yet");
  await app.shows(/Ground answers/);
  await app.dropFile(join(app.folder, "handbook"), { x: 600, y: 300 });
  await app.shows(/broken.docx Left out It cannot be read.* office.md 2 passages/, FILES);
});

step("a search picks out its keywords", async () => {
  await app.fill("Try a search", "booking");
  await app.shows(/^office.md › Parking/, { css: "[aria-label=Found]" });
  await app.shows(/^Book$/, { css: "mark" });
});

step("a renamed base is chosen in a node, which gives each row its passages", async () => {
  await app.choose("More for Handbook", "Rename…");
  await app.fill("Name", "Rules");
  await app.click("Rename");
  await app.has(1, "section[aria-label=Rules]");
  await app.click("Workflows");
  await app.shows(/Drop a spreadsheet here/);
  await app.dropFile(app.writeFile("asked.csv", "question\nCan I bring my dog?\n"), { x: 400, y: 300 });
  await app.addNode("knowledge.search");
  await app.press("Enter");
  await app.choose("Knowledge", "Rules");
  await app.fill("Search for", "{{ row.question }}");
  await app.shows(/\[office.md › Pets\] Animals must/);
});
