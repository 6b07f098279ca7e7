import type { ReactNode } from "react";
import { Button } from "@/components/Button";
import { Message, Status } from "@/components/Status";
import { openInbox } from "@/inbox/requests";
import { facts, plural, usd } from "@/lib/format";
import { showTrial, useAnalysis } from "@/workflow/analysis";
import { cancelBatches, checkNow } from "./batches";
import { useResumable } from "./ResumeButton";
import { useIsRunning } from "./runs";
import { RUN_STATUS, receipt, runLook } from "./wording";

const BANNER = "flex shrink-0 items-center gap-3 border-b px-4 py-1.5";

/** Says that a test is on show, that the last run waits for a person or a batch, or why it paused: the cap, a provider's refusal, or a crash. */
export function RunBanner(): ReactNode {
  const trial = useAnalysis((state) => state.trial);
  const resumable = useResumable();
  const lastRun = useAnalysis((state) => state.preview?.lastRun);
  if (useIsRunning()) return null;
  if (trial) {
    return (
      <div role="status" className={`${BANNER} bg-accent-soft`}>
        <strong className="shrink-0 font-semibold">Showing a test on sample rows</strong>
        <Status {...RUN_STATUS[trial.status]} />
        <span className="flex-1">{facts(receipt(trial), trial.message)}</span>
        <Button variant="link" className="font-medium underline" onClick={() => showTrial(null)}>
          Back to all rows
        </Button>
      </div>
    );
  }
  if (lastRun?.status === "waiting" && lastRun.inInbox > 0 && lastRun.batches === 0) {
    return (
      <div role="status" className={`${BANNER} bg-accent-soft`}>
        <Status {...runLook(lastRun)} />
        <span className="flex-1">
          The last run has {plural(lastRun.inInbox, "row")} in the Inbox. It goes on once you have dealt with them, also
          after a restart.
        </span>
        <Button variant="primary" onClick={() => openInbox(lastRun.run)}>
          Open the Inbox
        </Button>
      </div>
    );
  }
  if (lastRun?.status === "waiting") {
    return (
      <div role="status" className={`${BANNER} bg-accent-soft`}>
        <Status {...RUN_STATUS.waiting} />
        <span className="flex-1">
          {lastRun.message} Rowmill collects it by itself, also after a restart.
          {lastRun.reservedUsd > 0 && ` It costs at most ${usd(lastRun.reservedUsd)}.`}
        </span>
        {lastRun.inInbox > 0 && <Button onClick={() => openInbox(lastRun.run)}>Open the Inbox</Button>}
        <Button onClick={() => checkNow(lastRun)}>Check now</Button>
        <Button onClick={() => cancelBatches(lastRun)}>Stop batch…</Button>
      </div>
    );
  }
  if (resumable?.status !== "paused") return null;
  return (
    <div className={`${BANNER} border-warn-edge bg-warn-soft`}>
      <Message tone="warn">
        <strong className="font-semibold">The last run is paused.</strong> {resumable.message}
      </Message>
    </div>
  );
}
