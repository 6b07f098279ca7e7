import { type ReactNode, useState } from "react";
import { call } from "@/api/commands";
import { useCommand } from "@/api/queries";
import type { NodeId, RunReport } from "@/api/types";
import { PaneBar, Spacer } from "@/components/Bars";
import { Button } from "@/components/Button";
import { EmptyState } from "@/components/EmptyState";
import { Message, Status } from "@/components/Status";
import { notifySaved } from "@/components/toasts";
import { dateTime, facts, usd } from "@/lib/format";
import { RUN_STATUS, receipt } from "@/run/wording";
import { TableView } from "@/table/TableView";
import { titleOf } from "@/workflow/nodes";
import { MAIN } from "@/workflow/wires";
import { NodeReceipts } from "./NodeReceipts";
import { PastSettings } from "./PastSettings";

/** What each node did in a run, above the table that the chosen node left. Names are as they were then. */
export function RunDetail({ report, children }: { report: RunReport; children: ReactNode }): ReactNode {
  const { run, workflow, status, message, savedUsd } = report;
  const { data: frozen, error } = useCommand("run_workflow", { run });
  const [chosen, setChosen] = useState<NodeId | null>(null);
  const nodes = frozen?.nodes.filter(({ id }) => report.nodes[id]) ?? [];
  const asking = nodes.findLast(({ id }) => report.nodes[id]?.calls || report.nodes[id]?.reused);
  const shown = nodes.find(({ id }) => id === chosen) ?? asking ?? nodes.at(-1);
  const problem = error?.message ?? message;

  return (
    <div className="flex flex-col">
      <PaneBar title={dateTime(report.startedAt)}>
        <Status {...RUN_STATUS[status]} />
        <span className="truncate text-muted">
          {facts(receipt(report), savedUsd > 0 && `reuse saved ${usd(savedUsd)}`)}
        </span>
        <Spacer />
        {report.calls > 0 && (
          <Button
            title="A line for each row that was paid for"
            onClick={() => call("save_receipt", { run }).then(notifySaved("Receipt saved"))}
          >
            Save receipt…
          </Button>
        )}
        {children}
      </PaneBar>
      <div className="max-h-2/5 shrink-0 overflow-auto border-b border-edge">
        {problem && (
          <div className="border-b px-4 py-2">
            <Message tone={status === "failed" ? "bad" : "warn"}>{problem}</Message>
          </div>
        )}
        <NodeReceipts report={report} nodes={nodes} chosen={shown?.id} onChoose={setChosen} />
      </div>
      {shown && (
        <div className="min-h-0 flex-1">
          <TableView
            key={shown.id}
            title={titleOf(shown)}
            table={{ workflow, node: shown.id, port: MAIN, run }}
            absent={<EmptyState title="This node left no table in this run" hint="Choose another node above." />}
          >
            <PastSettings node={shown} />
          </TableView>
        </div>
      )}
    </div>
  );
}
