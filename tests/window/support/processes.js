import { spawn } from "node:child_process";
import { once } from "node:events";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";

export const TARGET = resolve(import.meta.dirname, "../../..", process.env.CARGO_TARGET_DIR ?? "target");

export const BUILD = join(TARGET, process.env.BUILD_PROFILE ?? "debug");

/** Starts a program and waits for the first line that it prints. */
export async function startAndListen(program, args) {
  const child = spawn(program, args, { stdio: ["ignore", "pipe", "inherit"] });
  const line = await new Promise((heard, failed) => {
    createInterface({ input: child.stdout }).once("line", heard);
    child.once("error", failed).once("exit", (code) => failed(new Error(`${program} ended with code ${code}`)));
  });
  return { child, line };
}

export async function stop(child) {
  if (child.exitCode !== null || child.signalCode !== null) return;
  child.kill();
  await once(child, "exit");
}
