import dagre from "@dagrejs/dagre";
import type { Node, NodeId, Note, Position, Workflow } from "@/api/types";
import { MAIN, parseEnd } from "./wires";

/** The room that a node with one line of side ports is given. */
export const NODE_SIZE = { width: 220, height: 104 };
export const GAP = { x: 84, y: 48 };

type HeightOf = (node: Node) => number;
const usualHeight: HeightOf = () => NODE_SIZE.height;

export function positionOf(node: Node): Position {
  return node.position ?? { x: 0, y: 0 };
}

/** Where a node that follows this one belongs. */
export function after(node: Node): Position {
  const { x, y } = positionOf(node);
  return { x: x + NODE_SIZE.width + GAP.x, y };
}

export function rounded({ x, y }: Position): Position {
  return { x: Math.round(x), y: Math.round(y) };
}

/** `wanted`, or the least move further down at which nodes at these positions would cover no other. */
export function freeOffset(workflow: Workflow, positions: Position[], wanted: Position): Position {
  const [offset, taken] = [rounded(wanted), workflow.nodes.map(positionOf)];
  const covers = (own: Position, { x, y }: Position): boolean =>
    Math.abs(own.x + offset.x - x) < NODE_SIZE.width && Math.abs(own.y + offset.y - y) < NODE_SIZE.height;
  while (positions.some((own) => taken.some((other) => covers(own, other)))) offset.y += NODE_SIZE.height + GAP.y;
  return offset;
}

/** Where a node that feeds this one belongs. */
export function before(node: Node): Position {
  const { x, y } = positionOf(node);
  return { x: x - NODE_SIZE.width - GAP.x, y };
}

/** `near`, or the first place beneath it that covers no node. */
export function freeSpot(workflow: Workflow, near: Position): Position {
  return freeOffset(workflow, [{ x: 0, y: 0 }], near);
}

export function moveNodes(workflow: Workflow, positions: Map<NodeId, Position>): Workflow {
  const nodes = workflow.nodes.map((node) => {
    const to = positions.get(node.id);
    return to ? { ...node, position: rounded(to) } : node;
  });
  return { ...workflow, nodes };
}

/** Lays every node out from left to right. */
export function tidy(workflow: Workflow, heightOf: HeightOf = usualHeight): Workflow {
  const graph = new dagre.graphlib.Graph();
  graph.setGraph({ rankdir: "LR", ranksep: GAP.x, nodesep: GAP.y });
  // Side ports are beneath main ones, so the nodes that feed them go lower, and the wires do not cross.
  const sideEdges = workflow.edges.filter((edge) => parseEnd(edge.to).port !== MAIN);
  const sideSources = new Set(sideEdges.map((edge) => parseEnd(edge.from).node));
  const feedsSide = ({ id }: Node): boolean => sideSources.has(id);
  for (const node of workflow.nodes.toSorted((a, b) => Number(feedsSide(a)) - Number(feedsSide(b)))) {
    graph.setNode(node.id, {
      width: NODE_SIZE.width,
      // Cards of much the same height are laid out as equals, so that the wires between them run straight.
      height: Math.max(NODE_SIZE.height, heightOf(node)),
    });
  }
  for (const edge of workflow.edges) {
    const [from, to] = [parseEnd(edge.from).node, parseEnd(edge.to).node];
    if (graph.hasNode(from) && graph.hasNode(to)) graph.setEdge(from, to, {});
  }
  dagre.layout(graph);
  const cornerOf = ({ x, y, height }: Position & { height: number }): Position => ({ x, y: y - height / 2 });
  const laidOut = moveNodes(workflow, new Map(workflow.nodes.map(({ id }) => [id, cornerOf(graph.node(id))])));
  const follow = (note: Note): Note =>
    followNearest(note, workflow.nodes.map(positionOf), laidOut.nodes.map(positionOf));
  return { ...laidOut, notes: workflow.notes?.map(follow) };
}

/** Moves a note as far as the node that was nearest to it has moved. */
function followNearest(note: Note, before: Position[], now: Position[]): Note {
  const { x, y } = note.position;
  const distances = before.map((node) => Math.hypot(node.x - x, node.y - y));
  const nearest = distances.indexOf(Math.min(...distances));
  const [from, to] = [before[nearest], now[nearest]];
  return from && to ? { ...note, position: { x: x + to.x - from.x, y: y + to.y - from.y } } : note;
}

/** Gives a place to the nodes that have none, and moves no other. */
export function placeUnplaced(workflow: Workflow): Workflow {
  if (workflow.nodes.every((node) => node.position)) return workflow;
  const placed = { ...workflow, nodes: workflow.nodes.filter((node) => node.position) };
  const positions = new Map<NodeId, Position>();
  for (const node of tidy(workflow).nodes.filter((_, index) => !workflow.nodes[index]?.position)) {
    const position = freeSpot(placed, positionOf(node));
    placed.nodes.push({ ...node, position });
    positions.set(node.id, position);
  }
  return moveNodes(workflow, positions);
}
