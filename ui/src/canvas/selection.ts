import { create } from "zustand";
import type { NodeId, Position } from "@/api/types";
import { openNode, select, useView } from "@/editor/view";
import { currentWorkflow, edit } from "@/workflow/document";
import { cornerOf, type Fragment, fragmentOf, insertFragment, type Picked, selfContained } from "@/workflow/fragment";
import { positionOf } from "@/workflow/layout";
import { findNode, removeNodes } from "@/workflow/nodes";
import { removeNotes } from "@/workflow/notes";
import { disconnect } from "@/workflow/wires";

/** What can be done with the selected nodes, notes and wires. */

/** Not the system's clipboard: nodes from outside the library have to come in by an import, which asks first. */
export const useClipboard = create<Fragment | null>(() => null);

function picked(): Picked {
  const { selectedNodes, selectedNotes } = useView.getState();
  return { nodes: selectedNodes, notes: selectedNotes };
}

export function openSelection(): void {
  const id = picked().nodes.at(-1);
  if (id) openNode(id);
  else retitleSelection();
}

/** Starts typing in the selected node's label, or else in the selected note. */
export function retitleSelection(): void {
  useView.setState({ typingIn: picked().nodes.at(-1) ?? picked().notes.at(-1) ?? null });
}

export function deleteSelection(): void {
  const [{ nodes, notes }, wires] = [picked(), useView.getState().selectedWires];
  edit((workflow) => removeNotes(disconnect(removeNodes(workflow, nodes), wires), notes));
  select({});
}

export function setDisabled(disabled: boolean): void {
  const ids = picked().nodes;
  edit((workflow) => ({
    ...workflow,
    nodes: workflow.nodes.map((node) => (ids.includes(node.id) ? { ...node, disabled: disabled || undefined } : node)),
  }));
}

function insert(fragment: Fragment, near: Position): void {
  const [workflow, copies] = insertFragment(currentWorkflow(), fragment, near);
  edit(() => workflow);
  select(copies);
}

/** Copies keep the wires that feed them. */
export function duplicateSelection(): void {
  const fragment = fragmentOf(currentWorkflow(), picked());
  const { x, y } = cornerOf(fragment);
  insert(fragment, fragment.nodes.length > 0 ? { x, y } : { x: x + 24, y: y + 24 });
}

export function copySelection(): void {
  useClipboard.setState(selfContained(fragmentOf(currentWorkflow(), picked())), true);
}

export function cutSelection(): void {
  copySelection();
  deleteSelection();
}

export function paste(near: Position): void {
  const fragment = useClipboard.getState();
  if (fragment) insert(fragment, near);
}

export function selectAll(): void {
  const { nodes, notes = [] } = currentWorkflow();
  select({ nodes: nodes.map(({ id }) => id), notes: [...notes.keys()] });
}

/** Selects the nearest node in a direction, or the first if none is selected, and says which. */
export function selectNeighbour(direction: Position): NodeId | undefined {
  const { nodes } = currentWorkflow();
  const current = findNode(currentWorkflow(), picked().nodes.at(-1) ?? "");
  const distances = nodes.map((node) => {
    if (!current) return 0;
    const [x, y] = [positionOf(node).x - positionOf(current).x, positionOf(node).y - positionOf(current).y];
    const [ahead, aside] = [x * direction.x + y * direction.y, Math.abs(x * direction.y + y * direction.x)];
    return ahead > 0 ? ahead + 2 * aside : Infinity;
  });
  const nearest = Math.min(...distances);
  const id = nearest < Infinity ? nodes[distances.indexOf(nearest)]?.id : undefined;
  if (id) select({ nodes: [id] });
  return id;
}
