import type { Edge, Node, NodeId, Position, Workflow } from "@/api/types";
import { around } from "./box";
import { after, before, GAP, moveNodes, NODE_SIZE, positionOf, tidy } from "./layout";
import { findNode } from "./nodes";
import { withDownstream } from "./splice";
import { parseEnd } from "./wires";

/**
 * Places each node that has no position beside those that `edges` join it to, in the order of the list. Nodes that
 * follow it move to the right as far as they must, and no other moves.
 */
export function placeAdded(workflow: Workflow, edges: Edge[], heightOf: (node: Node) => number): Workflow {
  const added = workflow.nodes.filter((node) => !node.position);
  if (added.length > 0 && added.length === workflow.nodes.length) return tidy(workflow, heightOf);
  return added.reduce((placed, node) => place(placed, node, edges, heightOf), workflow);
}

function place(workflow: Workflow, node: Node, edges: Edge[], heightOf: (node: Node) => number): Workflow {
  const neighbours = (own: keyof Edge, other: keyof Edge): Node[] =>
    edges
      .filter((edge) => parseEnd(edge[own]).node === node.id)
      .flatMap((edge) => findNode(workflow, parseEnd(edge[other]).node) ?? [])
      .filter(({ position }) => position);
  const [source] = neighbours("to", "from").toSorted((a, b) => positionOf(b).x - positionOf(a).x);
  const [target] = neighbours("from", "to");
  const placed = workflow.nodes.filter(({ position }) => position);
  const all = around(placed.map((other) => ({ ...positionOf(other), ...NODE_SIZE })));
  const spot = source ? after(source) : target ? before(target) : { x: all.x, y: all.y };

  const later = withDownstream({ ...workflow, edges }, node.id);
  const followers = placed.filter(({ id }) => later.has(id));
  const edge = after({ ...node, position: spot }).x;
  const shortfall = Math.max(0, ...followers.map((other) => edge - positionOf(other).x));
  const moves = new Map<NodeId, Position>(
    followers.map((other) => [other.id, { ...positionOf(other), x: positionOf(other).x + shortfall }]),
  );
  const boxes = placed.map((other) => ({ ...(moves.get(other.id) ?? positionOf(other)), height: heightOf(other) }));
  for (const { x, y, height } of boxes.toSorted((a, b) => a.y - b.y)) {
    const isInTheWay = Math.abs(x - spot.x) < NODE_SIZE.width && y < spot.y + heightOf(node) && spot.y < y + height;
    if (isInTheWay) spot.y = y + height + GAP.y;
  }
  return moveNodes(workflow, moves.set(node.id, spot));
}
