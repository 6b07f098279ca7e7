import { type ReactNode, useState } from "react";
import type { NodeId, RunReport } from "@/api/types";
import { PaneBar } from "@/components/Bars";
import { Button } from "@/components/Button";
import { EmptyState } from "@/components/EmptyState";
import { Message, Status } from "@/components/Status";
import { classes } from "@/lib/classes";
import { count, dateTime, usd } from "@/lib/format";
import { RUN_STATUS, receipt } from "@/run/wording";
import { TableView } from "@/table/TableView";
import { nodeTitle, useWorkflowId } from "@/workflow/document";
import { MAIN } from "@/workflow/wires";

const FIGURES = ["Rows", "Failed", "Not run", "Calls", "Reused", "Cost"];

/** What each node did in a run, above the table that the chosen node left. */
export function RunDetail({ report }: { report: RunReport }): ReactNode {
  const workflow = useWorkflowId();
  const nodes = Object.entries(report.nodes);
  const [chosen, setChosen] = useState<NodeId | null>(null);
  const shown = chosen ?? (nodes.findLast(([, { calls, reused }]) => calls + reused > 0) ?? nodes.at(-1))?.[0];

  return (
    <div className="flex flex-col">
      <PaneBar title={dateTime(report.startedAt)}>
        <Status {...RUN_STATUS[report.status]} />
        <span className="truncate text-muted">{receipt(report)}</span>
      </PaneBar>
      <div className="max-h-2/5 shrink-0 overflow-y-auto border-b border-edge">
        {report.message && (
          <div className="border-b px-4 py-2">
            <Message tone={report.status === "failed" ? "bad" : "warn"}>{report.message}</Message>
          </div>
        )}
        <table aria-label="Nodes of this run" className="w-full tabular-nums [&_td,&_th]:px-4 [&_td,&_th]:py-1.5">
          <thead className="bg-sunken text-left whitespace-nowrap text-muted">
            <tr className="*:font-medium">
              <th>Node</th>
              {FIGURES.map((figure) => (
                <th key={figure} className="text-right">
                  {figure}
                </th>
              ))}
              <th className="w-1/2">Notes</th>
            </tr>
          </thead>
          <tbody>
            {nodes.map(([id, node]) => (
              <tr key={id} className={classes("border-t align-top", id === shown && "bg-selected")}>
                <td>
                  <Button
                    variant="link"
                    aria-pressed={id === shown}
                    className="font-medium text-accent!"
                    onClick={() => setChosen(id)}
                  >
                    {nodeTitle(id)}
                  </Button>
                </td>
                {[node.rows, node.failed, node.notRun, node.calls, node.reused].map((figure, index) => (
                  <td key={FIGURES[index]} className={classes("text-right", figure === 0 && "text-muted")}>
                    {count(figure)}
                  </td>
                ))}
                <td className="text-right whitespace-nowrap">{usd(node.lastRunCostUsd)}</td>
                <td className="text-muted wrap-anywhere select-text">
                  {node.error && <Message tone="bad">{node.error}</Message>}
                  {node.notes.map((note) => (
                    <p key={note}>{note}</p>
                  ))}
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {shown && (
        <div className="min-h-0 flex-1">
          <TableView
            key={shown}
            title={nodeTitle(shown)}
            table={{ workflow, node: shown, port: MAIN, run: report.run }}
            absent={<EmptyState title="This node left no table in this run" hint="Choose another node above." />}
          />
        </div>
      )}
    </div>
  );
}
