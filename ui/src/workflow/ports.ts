import type { ColumnInfo, Node, NodeId, NodeOutline } from "@/api/types";
import { useAnalysis, useNodeOutline } from "./analysis";
import { kindOf, useWorkflow } from "./document";
import { type End, MAIN, sourcesOf } from "./wires";

export type OutputPort = { port: string; label: string };

/** The ports that the engine predicts from the node's settings or, until it has, those of its kind. */
export function outputsOf(node: Node | undefined, outline: NodeOutline | undefined): OutputPort[] {
  const declared = kindOf(node)?.outputs ?? [];
  if (declared.length > 0 && outline?.outputs.length) return outline.outputs;
  return declared.map((port) => ({ port, label: port }));
}

export function currentOutputs(node: Node | undefined): OutputPort[] {
  return outputsOf(node, node && useAnalysis.getState().outline?.nodes[node.id]);
}

export function useOutputs(node: Node | undefined): OutputPort[] {
  return outputsOf(node, useNodeOutline(node?.id ?? ""));
}

export function useColumnsAt(output: End | undefined): ColumnInfo[] {
  return useNodeOutline(output?.node ?? "")?.outputs.find(({ port }) => port === output?.port)?.columns ?? [];
}

/** The columns of the table wired to a node's main input. */
export function useInputColumns(node: NodeId): ColumnInfo[] {
  return useColumnsAt(sourcesOf(useWorkflow(), { node, port: MAIN })[0]);
}
