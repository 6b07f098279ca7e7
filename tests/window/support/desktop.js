import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { startAndListen, stop } from "./processes.js";
import { eventually } from "./wait.js";

/** What happens outside the web view, and so out of WebDriver's reach. */

// The system's Python is the one that has GTK's bindings.
const PYTHON = "/usr/bin/python3";
const CLOSING_MS = 1500;
const run = promisify(execFile);

export async function xdotool(...args) {
  return (await run("xdotool", args.map(String))).stdout.trim();
}

export function windowTitled(title) {
  return eventually(async () => (await xdotool("search", "--onlyvisible", "--name", `^${title}$`)).split("\n")[0]);
}

function gone(title) {
  return assert.rejects(xdotool("search", "--onlyvisible", "--name", `^${title}$`), `"${title}" is still open`);
}

/** There is no window manager to hand the focus on. */
export async function focus(title) {
  await xdotool("windowfocus", "--sync", await windowTitled(title));
}

/** Presses real keys, which reach the menu bar first. WebDriver's go straight to the page. */
export function press(...chords) {
  return xdotool("key", ...chords);
}

export async function boxOf(title) {
  const geometry = await xdotool("getwindowgeometry", await windowTitled(title));
  const [x, y, width, height] = geometry
    .match(/Position: (-?\d+),(-?\d+).*Geometry: (\d+)x(\d+)/s)
    .slice(1)
    .map(Number);
  return { x, y, width, height };
}

export function hasSize(title, size) {
  return eventually(async () => {
    const { width, height } = await boxOf(title);
    assert.deepEqual({ width, height }, size);
  });
}

export async function resize(title, size) {
  await xdotool("windowsize", await windowTitled(title), size.width, size.height);
  await hasSize(title, size);
}

/** Drags a file from another program, as from a file manager, and drops it at a point in a window. */
export async function dropFile(path, title, { x, y }, isHovering) {
  const { child, line: source } = await startAndListen(PYTHON, [join(import.meta.dirname, "drag_source.py"), path]);
  try {
    const target = await windowTitled(title);
    await xdotool("mousemove", "--window", source, 20, 20, "mousedown", 1);
    // A drag starts, and finds its target, only while the pointer moves.
    let step = 0;
    await eventually(async () => {
      await xdotool("mousemove", "--window", target, x + (step++ % 2), y);
      assert(await isHovering(), "the window has not noticed the dragged file");
    });
    await xdotool("mouseup", 1);
    await eventually(() => assert.equal(child.exitCode, 0, "the drag has not ended"));
  } finally {
    await stop(child);
  }
}

/** Types a path into a native file dialog and accepts it. */
export async function answerDialog(title, path) {
  await focus(title);
  await xdotool("key", "ctrl+l", "ctrl+a");
  await xdotool("type", path);
  // The dialog ignores Return until it has looked the path up. One sent as it closes would reach the window behind it.
  await eventually(async () => {
    await xdotool("key", "Return");
    await eventually(() => gone(title), CLOSING_MS);
  });
}

/** Does what the close button of a window's frame does. */
export async function closeWindow(title) {
  await run(PYTHON, [join(import.meta.dirname, "close_window.py"), await windowTitled(title)]);
}

export function closed(title) {
  return eventually(() => gone(title));
}

export function ownerOf(title) {
  return xdotool("search", "--onlyvisible", "--name", `^${title}$`, "getwindowpid");
}

/** Ends the program that owns a window of this desktop, if there is one. */
export async function killOwnerOf(title) {
  const pid = Number(await ownerOf(title).catch(() => 0));
  if (pid > 0) process.kill(pid, "SIGKILL");
  await closed(title);
}

export async function screenshot(path) {
  await run("import", ["-window", "root", path]);
}
