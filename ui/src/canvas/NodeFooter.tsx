import {
  Check,
  Circle,
  CircleDashed,
  CirclePause,
  CircleX,
  Contrast,
  History,
  Hourglass,
  PowerOff,
  TriangleAlert,
} from "lucide-react";
import type { ReactNode } from "react";
import type { NodeChange, NodeId, NodeProgress, NodeReport, NodeState } from "@/api/types";
import { Status, type StatusLook } from "@/components/Status";
import { cost, count, duration, facts, plural } from "@/lib/format";
import { useNodeProgress } from "@/run/runs";
import { IN_INBOX, progressLook } from "@/run/wording";
import { useAnalysis, useNodeOutline, useNodePreview, useProblems } from "@/workflow/analysis";
import { MARKS } from "./marks";

const STATES: Record<NodeState, StatusLook> = {
  needsSetup: { icon: TriangleAlert, word: "Needs setup", tone: "warn" },
  blocked: { icon: CircleDashed, word: "Waiting", tone: "muted" },
  ready: { icon: Circle, word: "Ready", tone: "plain" },
  done: { icon: Check, word: "Done", tone: "good" },
  partial: { icon: Contrast, word: "Partial", tone: "warn" },
  stale: { icon: History, word: "Stale", tone: "warn" },
  paused: { icon: CirclePause, word: "Paused", tone: "warn" },
  waiting: { icon: Hourglass, word: "In a batch", tone: "accent" },
  inInbox: IN_INBOX,
  failed: { icon: CircleX, word: "Failed", tone: "bad" },
};

function lookOf(state: NodeState, failed: number): StatusLook {
  return state === "partial" && failed > 0
    ? { ...STATES.partial, word: `${count(failed)} failed`, tone: "bad" }
    : STATES[state];
}

function outcomeOf(failed: number, unanswered: number): StatusLook {
  return lookOf(failed + unanswered > 0 ? "partial" : "done", failed);
}

function rowsText({ rows, heldBack }: Pick<NodeReport, "rows" | "heldBack">): string | false {
  return heldBack > 0 ? `${count(heldBack)} held back` : rows > 0 && plural(rows, "row");
}

/** The node's state in the run in progress, or else in the test on show, or else as the workflow stands. */
export function NodeFooter({ id }: { id: NodeId }): ReactNode {
  const preview = useNodePreview(id);
  const progress = useNodeProgress(id);
  const trial = useAnalysis((state) => state.trial);
  const inInbox = useAnalysis((state) => state.preview?.lastRun?.nodes[id]?.inInbox ?? 0);
  const runOn = useNodeOutline(id)?.runOn ?? "all";
  const [problem] = useProblems(({ node }) => node === id);

  if (progress === "waiting") return <Footer look={STATES.blocked} />;
  if (progress?.waiting) return <Footer look={STATES.waiting} />;
  if (progress?.finished && progress.inInbox > 0)
    return <Footer look={IN_INBOX} text={plural(progress.inInbox, "row")} />;
  if (progress?.finished) return <Footer look={outcomeOf(progress.failed, progress.total - progress.done)} />;
  if (progress) return <ProgressFooter {...progress} />;
  if (trial) {
    const result = trial.nodes[id];
    if (!result) return <Footer look={{ ...STATES.blocked, word: "Not reached" }} />;
    const look = result.error ? STATES.failed : outcomeOf(result.failed, result.notRun);
    return (
      <Footer
        look={look}
        reason={result.error}
        text={facts(rowsText(result), result.calls > 0 && cost(result.lastRunCostUsd))}
      />
    );
  }
  if (!preview) return <Footer look={{ ...STATES.blocked, word: "Reading…" }} />;

  const { state, failed, reason, lastRunCostUsd } = preview;
  const limited = runOn !== "all";
  return (
    <Footer
      look={lookOf(state, failed)}
      reason={problem?.message ?? reason}
      text={facts(
        state === "inInbox" ? plural(inInbox, "row") : !limited && rowsText(preview),
        state !== "waiting" && lastRunCostUsd !== undefined && cost(lastRunCostUsd),
      )}
    >
      {limited && (
        <span className="rounded bg-warn-soft px-1.5 py-px font-medium text-warn">
          {runOn === "test" ? "Test only" : `Run on ${runOn}`}
        </span>
      )}
    </Footer>
  );
}

export function SkippedFooter({ disabled }: { disabled?: boolean }): ReactNode {
  const look: StatusLook = { icon: PowerOff, word: disabled ? "Disabled" : "Skipped", tone: "muted" };
  return <Footer look={look} text={disabled ? undefined : "after a disabled node"} />;
}

/** For a node that a proposal adds, changes or removes. */
export function ChangeFooter({ change: { mark, settings, columns } }: { change: NodeChange }): ReactNode {
  const text = (mark === "added" ? columns : settings.map(({ words }) => words)).join(", ");
  return <Footer look={MARKS[mark]} text={text} reason={text} />;
}

type FooterProps = { look: StatusLook; reason?: string | null; text?: string; children?: ReactNode };

function Footer({ look, reason, text, children }: FooterProps): ReactNode {
  return (
    <div
      className="relative flex h-7 items-center gap-2 border-t px-2.5 text-xs whitespace-nowrap"
      title={reason ?? undefined}
    >
      <Status {...look} />
      <span className="flex-1 truncate text-right text-muted">{text}</span>
      {children}
    </div>
  );
}

function ProgressFooter(progress: NodeProgress): ReactNode {
  const { done, total, failed, secondsLeft } = progress;
  const left = secondsLeft !== null && `${duration(Math.ceil(secondsLeft) * 1000)} left`;
  return (
    <Footer look={progressLook(progress)} text={facts(failed > 0 && `${count(failed)} failed`, left)}>
      <div
        role="progressbar"
        aria-label="Progress"
        aria-valuenow={done}
        aria-valuemax={total}
        className="absolute -top-px left-0 h-0.5 bg-accent"
        style={{ width: `${(100 * done) / Math.max(total, 1)}%` }}
      />
    </Footer>
  );
}
