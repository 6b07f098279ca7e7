import { create } from "zustand";
import type { KindInfo, Node, NodeId, Workflow, WorkflowId } from "@/api/types";
import { sameJson } from "@/lib/json";
import { humanise } from "@/lib/names";
import * as history from "./history";
import { emptyWorkflow, findNode, titleOf } from "./nodes";

/** The workflow being edited. Every change goes through `edit`, which is what makes all of them undoable. */
type Document = { id: WorkflowId; history: history.History<Workflow>; kinds: KindInfo[] };

export const useDocument = create<Document>(() => ({ id: 0, history: history.begin(emptyWorkflow("")), kinds: [] }));

export function currentId(): WorkflowId {
  return useDocument.getState().id;
}

export function currentWorkflow(): Workflow {
  return useDocument.getState().history.present;
}

/** Quick edits with the same `stroke` name undo together. */
export function edit(change: (workflow: Workflow) => Workflow, stroke?: string): void {
  const next = change(currentWorkflow());
  if (sameJson(next, currentWorkflow())) return;
  useDocument.setState((state) => ({
    history: history.record(state.history, next, stroke ? { name: stroke, at: performance.now() } : null),
  }));
}

/** A change that follows from the last edit, and is undone with it. */
export function amend(change: (workflow: Workflow) => Workflow): void {
  const present = change(currentWorkflow());
  if (!sameJson(present, currentWorkflow()))
    useDocument.setState((state) => ({ history: { ...state.history, present } }));
}

export function undo(): void {
  useDocument.setState((state) => ({ history: history.undo(state.history) }));
}

export function redo(): void {
  useDocument.setState((state) => ({ history: history.redo(state.history) }));
}

export function useWorkflowId(): WorkflowId {
  return useDocument((state) => state.id);
}

export function useWorkflow(): Workflow {
  return useDocument((state) => state.history.present);
}

export function useNode(id: NodeId | undefined): Node | undefined {
  return useDocument((state) => (id === undefined ? undefined : findNode(state.history.present, id)));
}

export function useKinds(): KindInfo[] {
  return useDocument((state) => state.kinds);
}

/** Undefined for a kind that this release does not know. */
export function kindOf(node: Node | undefined): KindInfo | undefined {
  return useDocument.getState().kinds.find(({ kind }) => kind === node?.kind);
}

/** An old run may name a node that has since been deleted. */
export function nodeTitle(id: NodeId): string {
  const node = findNode(currentWorkflow(), id);
  return node ? titleOf(node) : humanise(id);
}
