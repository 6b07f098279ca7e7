import type { JsonValue, Node, NodeId, Position, Workflow } from "@/api/types";
import { withKey } from "@/lib/json";
import { fileStem, humanise, slug, unique } from "@/lib/names";
import { freeSpot, positionOf } from "./layout";
import { type End, parseEnd, wire } from "./wires";

/** A node before it has an id and a place. */
export type NodeDraft = { name: string; kind: string; config: Node["config"] };

export function emptyWorkflow(name: string): Workflow {
  return { rowmill: 1, name, nodes: [], edges: [] };
}

export function fileDraft(path: string): NodeDraft {
  return { name: humanise(fileStem(path)), kind: "file.read", config: { path } };
}

export function titleOf(node: Node): string {
  return node.label || humanise(node.id);
}

export function findNode(workflow: Workflow, id: NodeId): Node | undefined {
  return workflow.nodes.find((node) => node.id === id);
}

/** Templates name nodes by id, so it is made from the name. The node lands on the free spot nearest to `near`. */
export function addNode(workflow: Workflow, { name, kind, config }: NodeDraft, near: Position): [Workflow, NodeId] {
  const id = unique(
    slug(name, "table"),
    workflow.nodes.map((node) => node.id),
  );
  const label = unique(name, workflow.nodes.map(titleOf), " ");
  const node = { id, kind, label, position: freeSpot(workflow, near), config };
  return [{ ...workflow, nodes: [...workflow.nodes, node] }, id];
}

export function removeNodes(workflow: Workflow, ids: NodeId[]): Workflow {
  const stays = (end: string): boolean => !ids.includes(parseEnd(end).node);
  return {
    ...workflow,
    nodes: workflow.nodes.filter((node) => !ids.includes(node.id)),
    edges: workflow.edges.filter((edge) => stays(edge.from) && stays(edge.to)),
  };
}

/** Copies keep the wires among them and the wires that feed them. */
export function duplicateNodes(workflow: Workflow, ids: NodeId[]): [Workflow, NodeId[]] {
  const copies = new Map<NodeId, NodeId>();
  let result = workflow;
  for (const node of workflow.nodes.filter(({ id }) => ids.includes(id))) {
    const [next, id] = addNode(result, { ...node, name: titleOf(node) }, positionOf(node));
    copies.set(node.id, id);
    result = next;
  }
  const onCopy = ({ node, port }: End): End => ({ node: copies.get(node) ?? node, port });
  const wires = workflow.edges
    .filter((edge) => copies.has(parseEnd(edge.to).node))
    .map((edge) => wire(onCopy(parseEnd(edge.from)), onCopy(parseEnd(edge.to))));
  return [{ ...result, edges: [...result.edges, ...wires] }, [...copies.values()]];
}

export function updateNode(workflow: Workflow, id: NodeId, change: (node: Node) => Node): Workflow {
  return { ...workflow, nodes: workflow.nodes.map((node) => (node.id === id ? change(node) : node)) };
}

/** Undefined unsets the setting. */
export function configure(workflow: Workflow, id: NodeId, setting: string, value: JsonValue | undefined): Workflow {
  return updateNode(workflow, id, (node) => ({ ...node, config: withKey(node.config, setting, value) }));
}

/** Equal for workflows that differ only in names and positions, which change no table. */
export function meaningOf({ nodes, edges, variables }: Workflow): string {
  return JSON.stringify([nodes.map(({ id, kind, config }) => [id, kind, config]), edges, variables]);
}
