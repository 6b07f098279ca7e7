import type { ColumnInfo, Node, NodeId, NodeOutline } from "@/api/types";
import { useAnalysis, useNodeOutline } from "./analysis";
import { kindOf, useWorkflow } from "./document";
import { type End, MAIN, sourcesOf } from "./wires";

export type OutputPort = { port: string; label: string };

/** The ports that the engine predicts from the node's settings or, until it has, those of its kind. */
export function outputsOf(node: Node | undefined, outline: NodeOutline | undefined): OutputPort[] {
  const declared = kindOf(node)?.outputs ?? [];
  const outputs =
    declared.length > 0 && outline?.outputs.length ? outline.outputs : declared.map((port) => ({ port, label: port }));
  // A kind's own "leftOnly" reads "left only". A port that the user named stays as it was typed.
  const inWords = (name: string): string => name.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
  return outputs.map(({ port, label }) => ({ port, label: declared.includes(label) ? inWords(label) : label }));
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

/** The columns of the table wired to one of a node's inputs, or for a capability of what stands in for that. */
export function useInputColumns(node: NodeId, port: string = MAIN): ColumnInfo[] {
  return useColumnsAt(sourcesOf(useWorkflow(), { node, port })[0] ?? { node: `${node}/${port}`, port: MAIN });
}
