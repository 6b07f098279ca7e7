import { type ReactNode, useState } from "react";
import { call } from "@/api/commands";
import { useCommand } from "@/api/queries";
import type { NodeId, RunReport } from "@/api/types";
import { PaneBar, Spacer } from "@/components/Bars";
import { Button } from "@/components/Button";
import { Segmented } from "@/components/Segmented";
import { Split } from "@/components/Split";
import { Message, Status } from "@/components/Status";
import { notifySaved } from "@/components/toasts";
import { openInbox } from "@/inbox/requests";
import { dateTime, facts, usd } from "@/lib/format";
import { useRemembered } from "@/lib/remembered";
import { RunChanges } from "@/records/RunChanges";
import { cancelBatches } from "@/run/batches";
import { receipt, runLook } from "@/run/wording";
import { NodeReceipts } from "./NodeReceipts";
import { PastTable } from "./PastTable";
import { RunPicture } from "./RunPicture";

const WAYS = [
  { value: false, label: "Picture" },
  { value: true, label: "Figures" },
];

/** What each node did in a run, above the table that the chosen node left. Names are as they were then. */
export function RunDetail({ report, children }: { report: RunReport; children: ReactNode }): ReactNode {
  const { run, status, message, savedUsd } = report;
  const { data: frozen, error } = useCommand("run_workflow", { run });
  const [chosen, setChosen] = useState<NodeId | null>(null);
  const [showsFigures, setShowsFigures] = useRemembered("run/figures", false);
  const nodes = frozen?.nodes.filter(({ id }) => report.nodes[id]) ?? [];
  const asking = nodes.findLast(({ id }) => report.nodes[id]?.calls || report.nodes[id]?.reused);
  const shown = frozen?.nodes.find(({ id }) => id === chosen) ?? asking ?? nodes.at(-1);
  const problem = error?.message ?? message;

  return (
    <div className="flex min-w-0 flex-col">
      <PaneBar title={dateTime(report.startedAt)}>
        <Status {...runLook(report)} />
        <span className="truncate text-muted">
          {facts(
            `Started by ${report.startedBy ?? "hand"}`,
            receipt(report),
            savedUsd > 0 && `reuse saved ${usd(savedUsd)}`,
          )}
        </span>
        <Spacer />
        <Segmented label="Show the run as" choices={WAYS} value={showsFigures} onChange={setShowsFigures} />
        {report.calls > 0 && (
          <Button
            title="A line for each row that was paid for"
            onClick={() => call("save_receipt", { run }).then(notifySaved("Receipt saved"))}
          >
            Save receipt…
          </Button>
        )}
        {report.batches > 0 && status !== "running" && (
          <Button onClick={() => cancelBatches(report)}>Stop batch…</Button>
        )}
        {report.inInbox > 0 && <Button onClick={() => openInbox(run)}>Open the Inbox</Button>}
        {children}
      </PaneBar>
      {problem && (
        <div className="border-b px-4 py-2">
          <Message tone={status === "failed" ? "bad" : "warn"}>{problem}</Message>
        </div>
      )}
      <RunChanges report={report} />
      {frozen && (
        <div className="min-h-0 flex-1">
          <Split
            name="run"
            initialPercent={40}
            top={
              showsFigures ? (
                <div className="h-full overflow-auto">
                  <NodeReceipts report={report} nodes={nodes} chosen={shown?.id} onChoose={setChosen} />
                </div>
              ) : (
                <RunPicture workflow={frozen} report={report} chosen={shown?.id} onChoose={setChosen} />
              )
            }
            bottom={shown && <PastTable key={shown.id} workflow={frozen} report={report} node={shown} />}
          />
        </div>
      )}
    </div>
  );
}
