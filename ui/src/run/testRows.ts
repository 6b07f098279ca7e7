import { create } from "zustand";
import { call } from "@/api/commands";
import type { Focus, Node, NodeId, RunReport } from "@/api/types";
import { confirm } from "@/components/ConfirmDialog";
import { plural, usdRange } from "@/lib/format";
import { currentId, currentWorkflow, kindOf, nodeTitle, useWorkflowId } from "@/workflow/document";
import { flush } from "@/workflow/sync";
import { announce } from "./announce";
import { startRun } from "./runs";

const useLatest = create<{ node: NodeId; report: RunReport } | null>(() => null);

/** The last test, if it was of this node. */
export function useLastTest(node: NodeId): RunReport | null {
  const workflow = useWorkflowId();
  return useLatest((latest) => (latest?.node === node && latest.report.workflow === workflow ? latest.report : null));
}

/** Tests a node on some rows, after asking where that costs anything upstream. */
export async function testRows(focus: Focus): Promise<void> {
  await flush();
  if (!(await agreesToUpstreamCost(focus))) return;
  const report = await startRun({ focus });
  useLatest.setState({ node: focus.node, report }, true);
  // Answers and failed rows show in place; only a test that could not finish needs telling.
  if (report.status === "failed" || report.status === "paused") announce(report);
}

async function agreesToUpstreamCost(focus: Focus): Promise<boolean> {
  // A quote goes through every row, so it is not asked for where no other node could cost anything.
  const isFree = (node: Node): boolean =>
    node.id === focus.node || ["input", "output"].includes(kindOf(node)?.category ?? "");
  if (currentWorkflow().nodes.every(isFree)) return true;

  const quote = await call("quote_run", { id: currentId(), request: { focus } });
  const lines = Object.entries(quote.nodes)
    .filter(([id, { calls, highUsd }]) => id !== focus.node && calls > 0 && highUsd !== 0)
    .map(([id, estimate]) => `${nodeTitle(id)}: ${plural(estimate.calls, "call")}, ${usdRange(estimate)}`);
  if (lines.length === 0) return true;
  return confirm({
    title: "This test needs earlier nodes to run first",
    body: lines.join("\n"),
    action: `Test · ${usdRange(quote)}`,
  });
}
