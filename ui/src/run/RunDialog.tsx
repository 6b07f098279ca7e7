import type { ReactNode } from "react";
import { create } from "zustand";
import { useCommand } from "@/api/queries";
import type { NodeId, RowId, RunRequest } from "@/api/types";
import { Dialog } from "@/components/Dialog";
import { plural } from "@/lib/format";
import { useAnalysis } from "@/workflow/analysis";
import { currentWorkflow, kindOf, nodeTitle, useWorkflowId } from "@/workflow/document";
import { findNode } from "@/workflow/nodes";
import { InputsForm } from "./InputsForm";
import { RunOffers } from "./RunMenu";

type Proposal = { title: string; effect: string; request: RunRequest };

const useProposal = create<Proposal | null>(() => null);

const propose = (proposal: Proposal | null): void => useProposal.setState(proposal, true);

export function runWhole(): void {
  propose({ title: "Run the workflow", effect: "Runs every node, and writes its files.", request: {} });
}

/** Offers a real run of a node and of all that it needs, with its price. */
export function runToHere(node: NodeId): void {
  propose({
    title: `Run to ${nodeTitle(node)}`,
    effect: "Runs this node and the nodes that it needs, and none after it.",
    request: { upTo: node },
  });
}

/** Offers to run some rows of a node's table as far as that node or, where rows begin there, through every node. */
export function runRows(node: NodeId, rows: RowId[]): void {
  const isSource = kindOf(findNode(currentWorkflow(), node))?.inputs.length === 0;
  const reach = isSource ? "through the whole workflow" : `as far as ${nodeTitle(node)}`;
  propose({
    title: `Run ${plural(rows.length, "selected row")}`,
    effect: `Takes only these rows ${reach}. Their answers are kept for later runs, and no file is written.`,
    request: isSource ? { test: { forReal: false }, selected: rows } : { focus: { node, rows, fresh: false } },
  });
}

/** Shows the run that has been proposed. */
export function RunDialog(): ReactNode {
  const proposal = useProposal();
  return proposal && <Proposed {...proposal} />;
}

function Proposed({ title, effect, request }: Proposal): ReactNode {
  const { data: quote } = useCommand("quote_run", { id: useWorkflowId(), request });
  const nodes = useAnalysis((state) => state.outline?.nodes);
  const bySize =
    !request.test && !request.focus && Object.keys(quote?.nodes ?? {}).some((id) => nodes?.[id]?.runOn === "test");
  return (
    <Dialog title={title} onClose={() => propose(null)}>
      <p className="mb-2 text-muted">{effect}</p>
      <div className="rounded-md border">
        <InputsForm />
        <RunOffers label="Start" request={request} bySize={bySize} onStart={() => propose(null)} />
      </div>
    </Dialog>
  );
}
