// Times Rowmill beside a peer, in turns, with the harness in ../shared/peers (or $PEERS_HARNESS).
import { execFileSync } from "node:child_process";
import { resolve } from "node:path";

const ROUNDS = 5;
/** The fastest peer at each case. */
const PEERS = { "10k": "rivet", 1: "rivet", "2k-200ms": "script", table: "script" };

const root = resolve(import.meta.dirname, "../..");
const harness = process.env.PEERS_HARNESS ?? resolve(root, "../shared/peers");
const cases = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PEERS);
const peerAt = (name) => PEERS[name] ?? "rivet";
const call = (program, ...args) => execFileSync(program, args, { cwd: root, stdio: ["ignore", "pipe", "inherit"] });

function median(runs, figure) {
  return runs.map((run) => run[figure]).sort((a, b) => a - b)[Math.floor(runs.length / 2)];
}

call(`${harness}/install.sh`, "node", ...new Set(cases.map(peerAt)));

console.log(
  "| Case | Peer | Peer s | Rowmill s | Times faster | Peer MB | Rowmill MB |\n|---|---|--:|--:|--:|--:|--:|",
);
for (const name of cases) {
  const [theirs, ours] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    // The harness fails if any row is missing or wrong.
    theirs.push(JSON.parse(call(`${harness}/run.py`, peerAt(name), name)));
    ours.push(JSON.parse(call(`${harness}/run.py`, "rowmill", name)));
  }
  const seconds = [theirs, ours].map((runs) => median(runs, "wall_s"));
  const megabytes = [theirs, ours].map((runs) => median(runs, "peak_rss_mb"));
  console.log(
    `| ${[name, peerAt(name), ...seconds, (seconds[0] / seconds[1]).toFixed(1), ...megabytes].join(" | ")} |`,
  );
}
