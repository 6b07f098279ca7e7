import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { story } from "./support/app.js";
import { BUILD } from "./support/processes.js";

const { app, step } = story();
const FILES = { css: "[aria-label=Files]" };

/** The app under test can download nothing, so the command line fills the shared folder if that is still empty. */
function provideModel() {
  const [models, scratch] = [process.env.ROWMILL_TEST_MODELS, join(app.folder, "scratch")];
  for (const folder of [models, scratch]) mkdirSync(folder, { recursive: true });
  for (const home of [app.home, scratch]) symlinkSync(models, join(home, "models"));
  const env = { ...process.env, ROWMILL_HOME: scratch };
  execFileSync(join(BUILD, "rowmill"), ["knowledge", "add", "Any", app.writeFile("any.txt", "Any.")], {
    env,
    stdio: "pipe",
  });
}

step("a dropped folder becomes a base, and each file shows its state", async () => {
  provideModel();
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
