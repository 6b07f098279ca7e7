import { join } from "node:path";
import { BUILD, startAndListen, stop } from "./processes.js";

export async function startProvider({ key, latencyMs = 0 }) {
  const args = [...(key ? ["--key", key] : []), "--latency-ms", String(latencyMs)];
  const { child, line: baseUrl } = await startAndListen(join(BUILD, "scripted-provider"), args);
  return {
    baseUrl,
    key,
    calls: async () => (await (await fetch(new URL("/stats", baseUrl))).json()).requests,
    endBatches: () => fetch(new URL("/end-batches", baseUrl), { method: "POST" }),
    stop: () => stop(child),
  };
}
