import type { ReactNode } from "react";
import { Button } from "@/components/Button";
import { EmptyState } from "@/components/EmptyState";
import { NodeTable } from "@/table/NodeTable";
import { useAnalysis, useIsSkipped } from "@/workflow/analysis";
import { useDocument } from "@/workflow/document";
import { findNode, titleOf } from "@/workflow/nodes";
import { openNode, useView } from "./view";

/** The rows of the node last selected on the canvas or, before any is, of the newest node. */
export function ShownTable(): ReactNode {
  const trial = useAnalysis((state) => state.trial);
  const shown = useView((view) => view.shownNode);
  const node = useDocument(({ history: { present } }) => findNode(present, shown ?? "") ?? present.nodes.at(-1));
  const skipped = useIsSkipped(node?.id ?? "");
  if (!node) return <EmptyState title="Rows appear here" hint="Add a table to the canvas to see them." />;
  if (skipped) {
    const hint = node.disabled ? "Select it and press D to enable it again." : "A node that it needs is disabled.";
    return <EmptyState title={`${titleOf(node)} is left out of runs`} hint={hint} />;
  }
  return (
    <NodeTable key={node.id} node={node} title={titleOf(node)} trial={trial}>
      <Button onClick={() => openNode(node.id)}>Open node</Button>
    </NodeTable>
  );
}
