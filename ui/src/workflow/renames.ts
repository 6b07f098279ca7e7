import type { NodeId, Outline, Workflow } from "@/api/types";
import { formatEnd, parseEnd, wiredOutputs } from "./wires";

/** Each node's output ports, as they were when all of its wires last had one. */
export type KnownPorts = Map<NodeId, string[]>;

/**
 * Moves wires along with a port that has been renamed, as when a case of a switch is retyped. A port that goes missing
 * is waited for, since its name may have been cleared on the way to another.
 */
export function followRenames(workflow: Workflow, outline: Outline, known: KnownPorts): Workflow {
  let { edges } = workflow;
  for (const [node, { outputs }] of Object.entries(outline.nodes)) {
    const [before, now] = [known.get(node) ?? [], outputs.map(({ port }) => port)];
    const changed = now.flatMap((port, index) => (port === before[index] ? [] : [{ from: before[index], to: port }]));
    const [rename] = now.length === before.length && changed.length === 1 ? changed : [];
    const isRenamed = (end: string): boolean => parseEnd(end).node === node && parseEnd(end).port === rename?.from;
    if (rename)
      edges = edges.map((edge) =>
        isRenamed(edge.from) ? { ...edge, from: formatEnd({ node, port: rename.to }) } : edge,
      );
    if (wiredOutputs(edges, node).every((port) => now.includes(port))) known.set(node, now);
  }
  return { ...workflow, edges };
}
