// Times the real window, beside an empty one.
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { node, PROGRAM, story, TITLE } from "../window/support/app.js";
import * as desktop from "../window/support/desktop.js";
import { BUILD } from "../window/support/processes.js";

const LAUNCHES = 7;
const SETTLE_MS = 3000;
const TYPED = "Please write a short and friendly reply to it. ";

const { app, step } = story({ latencyMs: 50 });
const report = (name, figures) => console.log(`${name}: ${figures}`);
const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)];
const spread = (times) =>
  `${times.length} timed, median ${percentile(times, 0.5)} ms, longest ${percentile(times, 1)} ms, ` +
  `${times.filter((time) => time > 50).length} over 50 ms`;
const repeat = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** The proportional set size of the window's program and of WebKit's processes under it. */
async function megabytes() {
  const owner = await desktop.ownerOf(TITLE);
  const children = (await promisify(execFile)("pgrep", ["-P", owner])).stdout.trim().split("\n");
  const kilobytes = (pid) => Number(readFileSync(`/proc/${pid}/smaps_rollup`, "utf8").match(/^Pss:\s+(\d+)/m)[1]);
  return Math.round([owner, ...children].reduce((sum, pid) => sum + kilobytes(pid), 0) / 1024);
}

/** Runs in the page: waits until a frame with this text has been drawn. */
async function drawn(text) {
  while (!document.body?.textContent.includes(text)) await new Promise(requestAnimationFrame);
  await new Promise(requestAnimationFrame);
  await new Promise(requestAnimationFrame);
  return Date.now();
}

async function compareLaunches(name, env) {
  const windows = [
    { program: join(BUILD, "examples/empty"), text: "Empty", ms: [], mb: [] },
    { program: PROGRAM, text: "Drop a spreadsheet", ms: [], mb: [] },
  ];
  for (let round = 0; round < LAUNCHES; round++) {
    for (const { program, text, ms, mb } of windows) {
      await app.kill();
      const launched = await app.start(program, env);
      ms.push((await app.evaluate(drawn, text)) - launched);
      await sleep(SETTLE_MS);
      mb.push(await megabytes());
    }
  }
  const [empty, ours] = windows.map(({ ms, mb }) => ({ ms: percentile(ms, 0.5), mb: percentile(mb, 0.5) }));
  const compared = (unit) => `${ours[unit]} ${unit} against ${empty[unit]} (${(ours[unit] / empty[unit]).toFixed(2)})`;
  report(name, `first screen ${compared("ms")}, idle ${compared("mb")}`);
}

/** The time between frames while `act` moves the real pointer or presses real keys. */
async function framesDuring(act) {
  await app.evaluate(() => {
    const frames = [performance.now()];
    window.frameTimes = frames;
    requestAnimationFrame(function tick() {
      frames.push(performance.now());
      if (window.frameTimes === frames) requestAnimationFrame(tick);
    });
  });
  await act();
  await sleep(1000);
  const frames = await app.evaluate(() => [window.frameTimes, delete window.frameTimes][0]);
  return frames.slice(1).map((time, index) => Math.round(time - frames[index]));
}

/** From each key's press to the end of the frame that shows it, at ten keys a second. */
async function typingTimes() {
  await app.click({ css: ".cm-content" });
  await app.evaluate(() => {
    window.keyTimes = [];
    window.onkeydown = ({ timeStamp }) =>
      requestAnimationFrame(() => setTimeout(() => window.keyTimes.push(Math.round(performance.now() - timeStamp))));
  });
  await desktop.xdotool("type", "--delay", 200, TYPED);
  return app.evaluate(() => window.keyTimes);
}

async function open(name, nodes, edges = []) {
  const workflow = { rowmill: 1, name, nodes, edges };
  await app.evaluate((workflow) => window.__TAURI_INTERNALS__.invoke("create_workflow", { workflow }), workflow);
  await app.press("Control+k");
  await app.click(name);
}

function reader(rows) {
  const lines = repeat(rows, (n) => `${n},Customer ${n % 977},${(n % 5000) / 100},Order ${n} came late and was damp`);
  const path = app.writeFile(`${rows}.csv`, `id,customer,total,text\n${lines.join("\n")}`);
  return { id: "in", kind: "file.read", config: { path } };
}

step("launch", async () => {
  await compareLaunches("Launch", {});
  await compareLaunches("Launch, with no emulated graphics in either", { WEBKIT_DISABLE_DMABUF_RENDERER: "1" });
  await app.kill();
  await app.launch();
});

step("canvas", async () => {
  const place = (n) => ({ x: (n % 25) * 304, y: Math.floor(n / 25) * 152 });
  const source = (n) => n % 25 === 0;
  const kindOf = (n) => (source(n) ? ["table.inline", { rows: [{ text: "a" }] }] : ["table.limit", {}]);
  const nodes = repeat(500, (n) => ({ id: `n${n}`, kind: kindOf(n)[0], config: kindOf(n)[1], position: place(n) }));
  const edges = nodes.flatMap((_, n) => (source(n) ? [] : [{ from: `n${n - 1}`, to: `n${n}` }]));
  await open("Many nodes", nodes, edges);

  const drag = async (name, from) => {
    await sleep(SETTLE_MS);
    const { x, y } = await app.onDesktop(from);
    const away = (n) => Math.min(n, 119 - n);
    const moves = repeat(120, (n) => ["mousemove", x + away(n) * 5, y + away(n), "sleep", 0.016]).flat();
    await desktop.xdotool("mousemove", x, y);
    report(name, spread(await framesDuring(() => desktop.xdotool("mousedown", 1, ...moves, "mouseup", 1))));
  };
  for (const [view, zooms] of [
    ["all in view", 0],
    ["at 46%", 8],
    ["at 66%", 2],
    ["at 95%", 2],
  ]) {
    await app.press(...repeat(zooms, () => "Control+="));
    const { x, y } = await app.middleOf(node("n262"));
    await drag(`Dragging one of 500 nodes, ${view}`, { x, y });
    await app.press("Control+z");
    const beneath = await app.middleOf(node("n287"));
    await drag(`Dragging the canvas, ${view}`, { x, y: Math.round((y + beneath.y) / 2) });
  }
});

step("table", async () => {
  await open("Many rows", [reader(1_000_000)]);
  await app.shows(/1,000,000 rows/, node("in"));
  await sleep(SETTLE_MS);
  const { x, y } = await app.onDesktop(await app.middleOf("Rows of"));
  await desktop.xdotool("mousemove", x, y, "click", 1);
  const wheel = () => desktop.xdotool("click", "--repeat", 150, "--delay", 16, 5);
  report("Scrolling a million rows by the wheel", spread(await framesDuring(wheel)));
  const leap = () =>
    app.evaluate(async () => {
      const grid = document.querySelector("[role=grid]");
      for (let frame = 0; frame <= 150; frame++) {
        grid.scrollTop = (grid.scrollHeight * frame) / 150;
        await new Promise(requestAnimationFrame);
      }
    });
  report("Scrolling a million rows from end to end", spread(await framesDuring(leap)));
});

step("typing", async () => {
  await app.click("Settings");
  await app.click("Connect a provider");
  await app.connect({ callsAtOnce: 64 });
  await app.click("Close");
  const ask = { id: "ask", kind: "ai.prompt", config: { prompt: "{{ row.text }} ", runOn: "all" } };
  await open("Many calls", [reader(100_000), ask], [{ from: "in", to: "ask" }]);
  await app.openNode("ask");
  await sleep(SETTLE_MS);
  report("Typing in a prompt", spread(await typingTimes()));

  await app.click("Back to the canvas");
  await app.click("Run 100,000 rows");
  await app.shows(/Stop/, { css: "header" });
  await app.press("Control+k");
  await app.click("Ask");
  const before = await app.provider.calls();
  const times = await typingTimes();
  report("Typing during a run of 100,000 rows", `${spread(times)}; calls ${before} to ${await app.provider.calls()}`);
});
