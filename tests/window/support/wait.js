import { setTimeout as sleep } from "node:timers/promises";

const PATIENCE_MS = 30_000;

/** Repeats `attempt` until it stops throwing. Every wait in these tests is for a condition, never for a time. */
export async function eventually(attempt, patienceMs = PATIENCE_MS) {
  const deadline = Date.now() + patienceMs;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(40);
    }
  }
}
