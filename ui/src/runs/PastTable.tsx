import { type ReactNode, useState } from "react";
import type { Node, RunReport, Workflow } from "@/api/types";
import { EmptyState } from "@/components/EmptyState";
import { Select } from "@/components/Select";
import { AgreementButton } from "@/economy/AgreementButton";
import { count } from "@/lib/format";
import { TableView } from "@/table/TableView";
import { findNode, titleOf } from "@/workflow/nodes";
import { type End, formatEnd, MAIN, parseEnd } from "@/workflow/wires";
import { PastSettings } from "./PastSettings";

type Props = { workflow: Workflow; report: RunReport; node: Node };

/** What went into a node in a past run, and what came out by each port. */
export function PastTable({ workflow, report, node }: Props): ReactNode {
  const [chosen, setChosen] = useState(node.id);
  const result = report.nodes[node.id];
  const outputs = Object.entries(result?.ports ?? {})
    .filter(([port, rows]) => port !== MAIN && rows > 0)
    .map(([port, rows]) => ({ value: formatEnd({ node: node.id, port }), label: `Output: ${port} · ${count(rows)}` }));
  const input = (source: End): { value: string; label: string } => {
    const from = findNode(workflow, source.node);
    const port = source.port === MAIN ? "" : ` (${source.port})`;
    return { value: formatEnd(source), label: `Input: ${from ? titleOf(from) : source.node}${port}` };
  };
  const inputs = workflow.edges
    .filter((edge) => parseEnd(edge.to).node === node.id)
    .map((edge) => input(parseEnd(edge.from)));
  const choices = [{ value: node.id, label: "Output" }, ...outputs, ...inputs];
  const notes = result?.notes.join(" ");

  return (
    <TableView
      title={titleOf(node)}
      table={{ workflow: report.workflow, ...parseEnd(chosen), run: report.run }}
      absent={
        <EmptyState
          title="There is no such table in this run"
          hint={result?.error ?? "The run did not get this far."}
        />
      }
      notice={
        notes && (
          <p title={notes} className="shrink-0 truncate border-b bg-sunken px-4 py-1 text-muted select-text">
            {notes}
          </p>
        )
      }
    >
      {choices.length > 1 && (
        <Select label="Table to show" className="control w-40" choices={choices} value={chosen} onChange={setChosen} />
      )}
      {result?.cascade && <AgreementButton label="Agreement…" report={result.cascade} />}
      <PastSettings node={node} />
    </TableView>
  );
}
