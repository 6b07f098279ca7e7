import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { query } from "@/api/queries";
import type { Comparison, Node, NodeId } from "@/api/types";
import { selectNodes, useView } from "@/editor/view";
import { settingsOf } from "@/forms/settings";
import { kindOf, useWorkflow, useWorkflowId } from "@/workflow/document";

/** Whether the node asks one question about a row. One that works in steps has no economy, and cannot be scored. */
export function asksOnce(node: Node): boolean {
  return settingsOf(kindOf(node)).some(({ name }) => name === "economy");
}

export function useAiNodes(): Node[] {
  return useWorkflow().nodes.filter(asksOnce);
}

/** The AI node that was last selected, or else one that has been compared before. */
export function useComparedNode(): Node | undefined {
  const [nodes, shown] = [useAiNodes(), useView((view) => view.shownNode)];
  return nodes.find(({ id }) => id === shown) ?? nodes.find(({ compare }) => compare) ?? nodes[0];
}

export function openComparison(node: NodeId): void {
  selectNodes([node]);
  useView.setState({ tab: "compare", opened: null });
}

export function useComparison(node: NodeId): UseQueryResult<Comparison> {
  return useQuery(query("comparison", { id: useWorkflowId(), node }));
}
