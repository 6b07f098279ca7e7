import type { NodeId, Position, Workflow } from "@/api/types";
import { openNode, selectNodes, useView } from "@/editor/view";
import { currentWorkflow, edit, kindOf } from "@/workflow/document";
import { after } from "@/workflow/layout";
import { addNode, duplicateNodes, findNode, type NodeDraft, removeNodes } from "@/workflow/nodes";
import { currentOutputs } from "@/workflow/ports";
import { connect, disconnect, type End, MAIN, wiredOutputs } from "@/workflow/wires";

/** The end of a wire that waits for a node at its other end. */
export type LooseEnd = End & { side: "output" | "input" };

function withWire(workflow: Workflow, from: End, to: End): Workflow {
  const input = kindOf(findNode(workflow, to.node))?.inputs.find(({ name }) => name === to.port);
  const hasOutput = currentOutputs(findNode(workflow, from.node)).some(({ port }) => port === from.port);
  return input && hasOutput ? connect(workflow, from, to, input.many) : workflow;
}

export function addWire(from: End, to: End): void {
  edit((workflow) => withWire(workflow, from, to));
}

/** Adds and selects a node, wired to `loose` if it has a main port to take that wire. */
export function placeNode(draft: NodeDraft, near: Position, loose: LooseEnd | null = null): NodeId {
  const [workflow, id] = addNode(currentWorkflow(), draft, near);
  const own = { node: id, port: MAIN };
  edit(() => {
    if (!loose) return workflow;
    return loose.side === "output" ? withWire(workflow, loose, own) : withWire(workflow, own, loose);
  });
  selectNodes([id]);
  return id;
}

/** The place and the wire for a node that follows the selected one, or the only one. */
export function afterSelection(): { spot: Position; loose: LooseEnd } | null {
  const { nodes, edges } = currentWorkflow();
  const selected = useView.getState().selectedNodes.at(-1);
  const previous = nodes.find(({ id }) => id === selected || nodes.length === 1);
  const outputs = currentOutputs(previous).map(({ port }) => port);
  if (!previous || !outputs[0]) return null;
  // On a node with branches, each new node takes the next branch that leads nowhere yet.
  const wired = wiredOutputs(edges, previous.id);
  const port = outputs.includes(MAIN) ? MAIN : (outputs.find((branch) => !wired.includes(branch)) ?? outputs[0]);
  return { spot: after(previous), loose: { node: previous.id, port, side: "output" } };
}

export function openSelection(): void {
  const id = useView.getState().selectedNodes.at(-1);
  if (id) openNode(id);
}

export function deleteSelection(): void {
  const { selectedNodes, selectedWires } = useView.getState();
  edit((workflow) => removeNodes(disconnect(workflow, selectedWires), selectedNodes));
  clearSelection();
}

export function duplicateSelection(): void {
  const [workflow, copies] = duplicateNodes(currentWorkflow(), useView.getState().selectedNodes);
  edit(() => workflow);
  selectNodes(copies);
}

export function selectAll(): void {
  selectNodes(currentWorkflow().nodes.map(({ id }) => id));
}

export function clearSelection(): void {
  useView.setState({ selectedNodes: [], selectedWires: [] });
}
