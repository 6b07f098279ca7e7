import type { Edge, JsonValue, Node, NodeId, Note, Position, Workflow } from "@/api/types";
import { isObject } from "@/lib/json";
import { unique } from "@/lib/names";
import { freeOffset, positionOf } from "./layout";
import { titleOf } from "./nodes";
import { addNotes } from "./notes";
import { type End, parseEnd, wire } from "./wires";

/** A piece of a workflow, as it is copied: some nodes and notes, and the wires into those nodes. */
export type Fragment = { nodes: Node[]; notes: Note[]; edges: Edge[] };

export type Picked = { nodes: NodeId[]; notes: number[] };

export function fragmentOf(workflow: Workflow, picked: Picked): Fragment {
  return {
    nodes: workflow.nodes.filter(({ id }) => picked.nodes.includes(id)),
    notes: workflow.notes?.filter((_, index) => picked.notes.includes(index)) ?? [],
    edges: workflow.edges.filter((edge) => picked.nodes.includes(parseEnd(edge.to).node)),
  };
}

/** Without the wires that come from outside it. */
export function selfContained(fragment: Fragment): Fragment {
  const isInside = (edge: Edge): boolean => fragment.nodes.some(({ id }) => id === parseEnd(edge.from).node);
  return { ...fragment, edges: fragment.edges.filter(isInside) };
}

export function cornerOf({ nodes, notes }: Fragment): Position {
  const positions = [...nodes.map(positionOf), ...notes.map(({ position }) => position)];
  return { x: Math.min(...positions.map(({ x }) => x)), y: Math.min(...positions.map(({ y }) => y)) };
}

/** Adds a copy with its top left corner at `near`, or beneath it if nodes are in the way. */
export function insertFragment(workflow: Workflow, fragment: Fragment, near: Position): [Workflow, Picked] {
  const corner = cornerOf(fragment);
  const offset = freeOffset(workflow, fragment.nodes.map(positionOf), { x: near.x - corner.x, y: near.y - corner.y });
  const moved = ({ x, y }: Position): Position => ({ x: x + offset.x, y: y + offset.y });

  const [ids, labels] = [workflow.nodes.map(({ id }) => id), workflow.nodes.map(titleOf)];
  const claim = (name: string, taken: string[], separator: string): string => {
    const free = unique(name, taken, separator);
    taken.push(free);
    return free;
  };
  const copies = new Map(fragment.nodes.map(({ id }) => [id, claim(id, ids, "_")]));
  const copyOf = (id: NodeId): NodeId => copies.get(id) ?? id;
  const nodes = fragment.nodes.map((node) => ({
    id: copyOf(node.id),
    kind: node.kind,
    label: claim(titleOf(node), labels, " "),
    position: moved(positionOf(node)),
    disabled: node.disabled,
    config: mendNames(node.config, copyOf) as Node["config"],
    // A copy that is pasted into another workflow must not see the labels either.
    compare: node.compare?.labelColumn ? { labelColumn: node.compare.labelColumn } : undefined,
  }));
  const onCopy = ({ node, port }: End): End => ({ node: copyOf(node), port });
  const edges = fragment.edges.map((edge) => wire(onCopy(parseEnd(edge.from)), onCopy(parseEnd(edge.to))));
  const [result, notes] = addNotes(
    { ...workflow, nodes: [...workflow.nodes, ...nodes], edges: [...workflow.edges, ...edges] },
    fragment.notes.map((note) => ({ ...note, position: moved(note.position) })),
  );
  return [result, { nodes: [...copies.values()], notes }];
}

const NAMED_NODE = /(?<=\b(?:outputs|lookups)(?:\.|\[["']))[\p{L}\p{N}_-]+/gu;

/** Points the expressions in a node's settings at the copies of the nodes that they name. */
function mendNames(value: JsonValue, copyOf: (id: NodeId) => NodeId): JsonValue {
  if (typeof value === "string") return value.replace(NAMED_NODE, copyOf);
  if (Array.isArray(value)) return value.map((item) => mendNames(item, copyOf));
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mendNames(item, copyOf)]));
}
