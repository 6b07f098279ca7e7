import type { JsonValue, Node, NodeId, Position, Workflow } from "@/api/types";
import { withKey } from "@/lib/json";
import { memoised } from "@/lib/memo";
import { fileStem, humanise, slug, unique } from "@/lib/names";
import { freeSpot } from "./layout";
import { isEnd, MAIN, parseEnd, sourcesOf, wire, wireId } from "./wires";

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

const byId = memoised((nodes: Node[]) => new Map(nodes.map((node) => [node.id, node])));

export function findNode(workflow: Workflow, id: NodeId): Node | undefined {
  return byId(workflow.nodes).get(id);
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

/** The wires close over each node that only stood between two others. */
export function removeNodes(workflow: Workflow, ids: NodeId[]): Workflow {
  let { edges } = workflow;
  for (const node of ids) {
    const main = { node, port: MAIN };
    const [source, ...others] = sourcesOf({ ...workflow, edges }, main);
    const stays = (end: string): boolean => parseEnd(end).node !== node;
    edges = edges
      .map((edge) => (source && others.length === 0 && isEnd(edge.from, main) ? wire(source, parseEnd(edge.to)) : edge))
      .filter((edge) => stays(edge.from) && stays(edge.to));
  }
  const distinct = [...new Map(edges.map((edge) => [wireId(edge), edge])).values()];
  return { ...workflow, nodes: workflow.nodes.filter((node) => !ids.includes(node.id)), edges: distinct };
}

export function updateNode(workflow: Workflow, id: NodeId, change: (node: Node) => Node): Workflow {
  return { ...workflow, nodes: workflow.nodes.map((node) => (node.id === id ? change(node) : node)) };
}

/** Expressions, corrections and the command line know a node by its id, which stays, so nothing else has to change. */
export function relabel(workflow: Workflow, id: NodeId, label: string): Workflow {
  return updateNode(workflow, id, (node) => ({ ...node, label: label || undefined }));
}

/** Undefined unsets the setting. */
export function configure(workflow: Workflow, id: NodeId, setting: string, value: JsonValue | undefined): Workflow {
  return updateNode(workflow, id, (node) => ({ ...node, config: withKey(node.config, setting, value) }));
}

/** Equal for workflows that differ only in names and positions, which change no table. */
export function meaningOf({ nodes, edges, variables }: Workflow): string {
  return JSON.stringify([
    nodes.map(({ id, kind, disabled, config, pinned, corrections, compare }) => [
      id,
      kind,
      disabled,
      config,
      pinned,
      corrections,
      compare?.labelColumn,
    ]),
    edges,
    variables,
  ]);
}
