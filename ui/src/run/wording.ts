import {
  Check,
  CirclePause,
  CircleStop,
  CircleX,
  Contrast,
  Download,
  Hourglass,
  Inbox,
  LoaderCircle,
} from "lucide-react";
import type { Estimate, NodeProgress, RunReport, RunStatus } from "@/api/types";
import type { StatusLook } from "@/components/Status";
import { cost, count, duration, facts, megabytes, plural, usd, usdRange } from "@/lib/format";

export const RUN_STATUS: Record<RunStatus, StatusLook> = {
  running: { icon: LoaderCircle, word: "Running", tone: "accent" },
  done: { icon: Check, word: "Done", tone: "good" },
  incomplete: { icon: Contrast, word: "Incomplete", tone: "warn" },
  paused: { icon: CirclePause, word: "Paused", tone: "warn" },
  waiting: { icon: Hourglass, word: "Waiting", tone: "accent" },
  stopped: { icon: CircleStop, word: "Stopped", tone: "muted" },
  failed: { icon: CircleX, word: "Failed", tone: "bad" },
};

export const IN_INBOX: StatusLook = { icon: Inbox, word: "In the Inbox", tone: "accent" };

export function runLook({ status, inInbox }: RunReport): StatusLook {
  return status === "waiting" && inInbox > 0 ? { ...IN_INBOX, word: "Waiting for you" } : RUN_STATUS[status];
}

/** "310 reused · $0.08–0.14" */
export function quoteTerms(estimate: Estimate): string {
  const reused = estimate.reused > 0 && `${count(estimate.reused)} reused`;
  return facts(reused, estimate.calls > 0 ? usdRange(estimate) : "no new calls", estimate.batched > 0 && "within 24 h");
}

/** "930 calls · 310 reused · $0.08–0.14" */
export function quoteLine(estimate: Estimate): string {
  return facts(estimate.calls > 0 && plural(estimate.calls, "call"), quoteTerms(estimate));
}

/** "930 calls · 310 reused · 12 s · $0.11" */
export function receipt({ calls, reused, elapsedMs, costUsd, possiblyBilledUsd, reservedUsd }: RunReport): string {
  return facts(
    plural(calls, "call"),
    reused > 0 && `${count(reused)} reused`,
    duration(elapsedMs),
    cost(costUsd),
    possiblyBilledUsd > 0 && `${usd(possiblyBilledUsd)} more possibly billed`,
    reservedUsd > 0 && `at most ${usd(reservedUsd)} to come`,
  );
}

export function progressLook({ downloading, stage, done, total }: NodeProgress): StatusLook {
  if (downloading) return { icon: Download, word: `Model: ${megabytes(done)} of ${megabytes(total)}`, tone: "accent" };
  return total > 0
    ? { ...RUN_STATUS.running, word: facts(stage, `${count(done)} of ${count(total)}`) }
    : RUN_STATUS.running;
}

/** The length of the longest table that the run handled. */
export function rowsOf(report: RunReport): number {
  return Math.max(0, ...Object.values(report.nodes).map((node) => node.rows));
}
