import type { ReactNode } from "react";
import type { Node, NodeId, NodeReport, RunReport } from "@/api/types";
import { Message } from "@/components/Status";
import { classes } from "@/lib/classes";
import { count, usd } from "@/lib/format";
import { titleOf } from "@/workflow/nodes";

const FIGURES: Record<string, (node: NodeReport) => string> = {
  Rows: (node) => count(node.rows),
  Failed: (node) => count(node.failed),
  "Not run": (node) => count(node.notRun),
  Calls: (node) => count(node.calls),
  Reused: (node) => count(node.reused),
  "Tokens in / out": (node) => `${count(node.inputTokens)} / ${count(node.outputTokens)}`,
  Cost: (node) => usd(node.lastRunCostUsd),
};

type Props = { report: RunReport; nodes: Node[]; chosen: NodeId | undefined; onChoose: (id: NodeId) => void };

export function NodeReceipts({ report, nodes, chosen, onChoose }: Props): ReactNode {
  return (
    <table aria-label="Nodes of this run" className="w-full whitespace-nowrap">
      <thead className="bg-sunken text-left text-muted">
        <tr className="*:px-4 *:py-1.5 *:font-medium">
          <th>Node</th>
          {Object.keys(FIGURES).map((name) => (
            <th key={name} className="text-right">
              {name}
            </th>
          ))}
          <th className="w-1/2">Notes</th>
        </tr>
      </thead>
      <tbody>
        {nodes.map((node) => {
          const result = report.nodes[node.id];
          return (
            result && (
              <tr
                key={node.id}
                className={classes("border-t align-top *:px-4 *:py-1.5", node.id === chosen && "bg-selected")}
              >
                <td>
                  <button
                    type="button"
                    aria-pressed={node.id === chosen}
                    className="font-medium text-accent hover:underline"
                    onClick={() => onChoose(node.id)}
                  >
                    {titleOf(node)}
                  </button>
                </td>
                {Object.entries(FIGURES).map(([name, figure]) => (
                  <td key={name} className="text-right tabular-nums">
                    {figure(result)}
                  </td>
                ))}
                <td className="whitespace-normal text-muted wrap-anywhere select-text">
                  {result.error && result.error !== report.message && <Message tone="bad">{result.error}</Message>}
                  {result.notes.map((note) => (
                    <p key={note}>{note}</p>
                  ))}
                </td>
              </tr>
            )
          );
        })}
      </tbody>
    </table>
  );
}
