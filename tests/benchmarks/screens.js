// Times each screen of the real window, on tables of five shapes, in a library of 1,000 runs and a million answers.
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { node, story } from "../window/support/app.js";
import { eventually } from "../window/support/wait.js";

const SHAPES = { "1,000": 1000, "100,000": 100_000, "1,000,000": 1_000_000, Wide: 10_000, Long: 2000 };
const SETTLE_MS = 1000;

const { app, step } = story();
const python = (...args) => execFileSync("python3", args, { cwd: import.meta.dirname, stdio: "inherit" });
const printRow = (...cells) => console.log(`| ${cells.join(" | ")} |`);

/** Runs in the page: from the next press or key, watches frames until an element's text matches. */
function watchFor(css, pattern) {
  window.timed = undefined;
  const listening = new AbortController();
  async function begin({ timeStamp }) {
    listening.abort();
    let [last, longest] = [timeStamp, 0];
    const frame = async () => {
      await new Promise(requestAnimationFrame);
      [last, longest] = [performance.now(), Math.max(longest, performance.now() - last)];
    };
    while (!new RegExp(pattern).test(document.querySelector(css)?.textContent ?? "")) await frame();
    await frame();
    window.timed = `${Math.round(last - timeStamp)}, ${Math.round(longest)}`;
  }
  for (const event of ["pointerdown", "keydown"])
    addEventListener(event, begin, { capture: true, signal: listening.signal });
}

/** The milliseconds until `act` has brought the text on screen, and those of the longest frame meanwhile. */
async function time(act, css, pattern) {
  await sleep(SETTLE_MS);
  await app.evaluate(watchFor, css, pattern.source);
  await act();
  return eventually(async () => (await app.evaluate(() => window.timed)) ?? Promise.reject(new Error(`no ${pattern}`)));
}

const click = (target) => () => app.click(target);

step("the library", async () => {
  await app.kill();
  rmSync(app.home, { recursive: true });
  python("-c", `import library; library.fill_at(${JSON.stringify(app.home)})`);
  await app.launch();
  await app.click("Library");
  printRow("Milliseconds, and the longest frame", "A full library");
  printRow("Runs", await time(click("Runs"), "[role=grid]", /Order \d+/));
  printRow("Spending", await time(click("Spending"), "body", /scripted\/small/));
  printRow("Workflows", await time(click("Workflows"), "[aria-label=Workflows]", /Benchmark/));
  printRow("Settings", await time(click("Settings"), "[role=dialog]", /[\d,]{9} answers/));
  await app.click("Close");
});

step("the editor", async () => {
  const times = {};
  const note = (screen, figures) => (times[screen] = [...(times[screen] ?? []), figures]);
  for (const [name, rows] of Object.entries(SHAPES)) {
    const path = join(app.folder, `${name}.csv`);
    python("-c", `from bench import *; write_table(${JSON.stringify(path)}, **SHAPES["${name}"], first=10**7)`);
    const config = { text: "{{ row.text }}", categories: ["Late", "Broken"], runOn: "all" };
    const nodes = [
      { id: "in", kind: "file.read", config: { path } },
      { id: "sort", kind: "ai.classify", config },
    ];
    const workflow = { rowmill: 1, name: `Shape ${name}.`, nodes, edges: [{ from: "in", to: "sort" }] };
    await app.evaluate((workflow) => window.__TAURI_INTERNALS__.invoke("create_workflow", { workflow }), workflow);
    await app.press("Control+k");
    const quote = new RegExp(`Run ${rows.toLocaleString("en")} rows`);
    note("Open, to the rows and their price", await time(click(workflow.name), "header", quote));

    await app.click(node("in"));
    await app.click("Menu of column id");
    const [first, last] = ["[role=rowgroup] [role=row]", new RegExp(String(10 ** 7 + rows - 1))];
    note("Sort", await time(click("Sort largest first"), first, last));
    await app.fill("Search", "Order 1000077");
    await app.shows(/10000779/, { css: first });
    note("Search", await time(() => app.type("7:"), first, /10000777/));
    await app.click(node("sort"));
    note("The node view", await time(() => app.press("Enter"), "[aria-label=Input] [role=grid]", /1\d{7}/));
    await app.click("Back to the canvas");
  }
  printRow("Milliseconds, and the longest frame", ...Object.keys(SHAPES));
  for (const [screen, figures] of Object.entries(times)) printRow(screen, ...figures);
});
