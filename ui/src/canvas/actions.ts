import type { NodeId, Position, Workflow } from "@/api/types";
import { selectNodes, useView } from "@/editor/view";
import { currentWorkflow, edit, kindOf } from "@/workflow/document";
import { addNode, duplicateNodes, findNode, type NodeDraft, removeNodes } from "@/workflow/nodes";
import { connect, disconnect, type End, MAIN } from "@/workflow/wires";

/** The end of a wire that waits for a node at its other end. */
export type LooseEnd = End & { side: "output" | "input" };

function withWire(workflow: Workflow, from: End, to: End): Workflow {
  const input = kindOf(findNode(workflow, to.node))?.inputs.find(({ name }) => name === to.port);
  const outputs = kindOf(findNode(workflow, from.node))?.outputs;
  return input && outputs?.includes(from.port) ? connect(workflow, from, to, input.many) : workflow;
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
