import type { Edge, NodeId, Position, Workflow } from "@/api/types";
import { after, moveNodes, positionOf } from "./layout";
import { findNode } from "./nodes";
import { disconnect, MAIN, parseEnd, wire, wireId } from "./wires";

/** Sends a wire's rows through `node`, in by its main input and out by `output`, and makes room for it. */
export function splice(workflow: Workflow, edge: Edge, node: NodeId, output: string): Workflow {
  const [from, to] = [parseEnd(edge.from), parseEnd(edge.to)];
  const [source, inserted, target] = [from.node, node, to.node].map((id) => findNode(workflow, id));
  if (!source || !inserted || !target) return workflow;
  // The second wire takes the old one's place in the list, which is the order of a workbook's sheets.
  const edges = workflow.edges.map((old) => (wireId(old) === wireId(edge) ? wire({ node, port: output }, to) : old));
  const spliced = { ...workflow, edges: [...edges, wire(from, { node, port: MAIN })] };

  const spot = { x: after(source).x, y: positionOf(target).y };
  const shortfall = Math.max(0, after({ ...inserted, position: spot }).x - positionOf(target).x);
  const later = withDownstream(disconnect(workflow, [wireId(edge)]), target.id);
  const moves = workflow.nodes
    .filter(({ id }) => later.has(id))
    .map((other): [NodeId, Position] => [other.id, { ...positionOf(other), x: positionOf(other).x + shortfall }]);
  return moveNodes(spliced, new Map([...moves, [node, spot]]));
}

export function withDownstream({ edges }: Workflow, start: NodeId): Set<NodeId> {
  const reached = new Set([start]);
  for (const node of reached) {
    for (const edge of edges) if (parseEnd(edge.from).node === node) reached.add(parseEnd(edge.to).node);
  }
  return reached;
}
