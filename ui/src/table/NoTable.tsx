import type { ReactNode } from "react";
import type { NodeId, RowWindow } from "@/api/types";
import { EmptyState } from "@/components/EmptyState";
import { useAnalysis, useNodePreview, useProblems } from "@/workflow/analysis";
import { nodeTitle } from "@/workflow/document";

/** Why a table that is there has no rows. */
export function NoRows({ window, children }: { window: RowWindow; children?: ReactNode }): ReactNode {
  const hint = window.incomplete
    ? `It waits for answers before it: ${window.incomplete}.`
    : "Its input is empty, or no row takes this way.";
  return (
    <EmptyState title="No row reaches this far" hint={hint}>
      {children}
    </EmptyState>
  );
}

/** Why a node has no table, in the engine's words. */
export function NoTable({ node }: { node: NodeId }): ReactNode {
  const [problem] = useProblems((found) => found.node === node);
  const reason = useNodePreview(node)?.reason;
  const previewing = useAnalysis((state) => state.previewing);
  if (problem) return <EmptyState title={`${nodeTitle(node)} needs setup`} hint={problem.message} />;
  if (previewing) return <EmptyState title="Reading rows…" />;
  return <EmptyState title="No rows yet" hint={reason ?? "They appear once the nodes before this one are set up."} />;
}
