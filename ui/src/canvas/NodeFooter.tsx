import { Check, Circle, CircleDashed, CirclePause, CircleX, Contrast, History, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { NodeId, NodePreview, NodeProgress, NodeState } from "@/api/types";
import { Spacer } from "@/components/Bars";
import { Status, type StatusLook } from "@/components/Status";
import { cost, count, duration, facts, plural } from "@/lib/format";
import { useNodeProgress } from "@/run/runs";
import { RUN_STATUS } from "@/run/wording";
import { useNodeOutline, useNodePreview, useProblems } from "@/workflow/analysis";

const STATES: Record<NodeState, StatusLook> = {
  needsSetup: { icon: TriangleAlert, word: "Needs setup", tone: "warn" },
  blocked: { icon: CircleDashed, word: "Waiting", tone: "muted" },
  ready: { icon: Circle, word: "Ready", tone: "plain" },
  done: { icon: Check, word: "Done", tone: "good" },
  partial: { icon: Contrast, word: "Partial", tone: "warn" },
  stale: { icon: History, word: "Stale", tone: "warn" },
  paused: { icon: CirclePause, word: "Paused", tone: "warn" },
  failed: { icon: CircleX, word: "Failed", tone: "bad" },
};

const FOOTER = "relative flex h-7 items-center gap-2 border-t px-2.5 text-xs whitespace-nowrap tabular-nums";

function lookOf({ state, failed }: NodePreview): StatusLook {
  return state === "partial" && failed > 0
    ? { ...STATES.partial, word: `${count(failed)} failed`, tone: "bad" }
    : STATES[state];
}

export function NodeFooter({ id }: { id: NodeId }): ReactNode {
  const preview = useNodePreview(id);
  const progress = useNodeProgress(id);
  const runOn = useNodeOutline(id)?.runOn ?? "all";
  const [problem] = useProblems(({ node }) => node === id);
  if (progress) return <ProgressFooter {...progress} />;
  if (!preview) return <div className={`${FOOTER} text-muted`}>Reading…</div>;

  const { rows, lastRunCostUsd, reason } = preview;
  const limited = runOn !== "all";
  const spent = lastRunCostUsd !== undefined && cost(lastRunCostUsd);
  return (
    <div className={FOOTER} title={problem?.message ?? reason ?? undefined}>
      <Status {...lookOf(preview)} />
      <Spacer />
      <span className="truncate text-muted">{facts(!limited && rows > 0 && plural(rows, "row"), spent)}</span>
      {limited && (
        <span className="rounded bg-warn-soft px-1.5 py-px font-medium text-warn">
          {runOn === "test" ? "Test only" : `Run on ${runOn}`}
        </span>
      )}
    </div>
  );
}

function ProgressFooter({ done, total, failed, secondsLeft }: NodeProgress): ReactNode {
  return (
    <div className={FOOTER}>
      <div
        role="progressbar"
        aria-label="Rows finished"
        aria-valuenow={done}
        aria-valuemax={total}
        className="absolute -top-px left-0 h-0.5 bg-accent"
        style={{ width: `${(100 * done) / Math.max(total, 1)}%` }}
      />
      <Status {...RUN_STATUS.running} word={total > 0 ? `${count(done)} of ${count(total)}` : "Running"} />
      {failed > 0 && <span className="text-bad">{count(failed)} failed</span>}
      <Spacer />
      {secondsLeft !== null && (
        <span className="truncate text-muted">{duration(Math.ceil(secondsLeft) * 1000)} left</span>
      )}
    </div>
  );
}
