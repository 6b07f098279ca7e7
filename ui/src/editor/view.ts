import { create } from "zustand";
import type { NodeId, Position } from "@/api/types";

/** The node whose view covers the editor, and the setting to go to in it. */
export type Opened = { node: NodeId; setting: string | null };

/** What the editor is looking at. None of it is saved or undone. */
type View = {
  tab: "editor" | "compare" | "runs" | "spending";
  selectedNodes: NodeId[];
  selectedNotes: number[];
  selectedWires: string[];
  /** The wire that the node which is being dragged would be put into. */
  wireInReach: string | undefined;
  /** The node whose label, or the note whose text, is being typed on the canvas. */
  typingIn: NodeId | number | null;
  /** The node whose rows are beneath the canvas. It stays when the selection is cleared. */
  shownNode: NodeId | null;
  opened: Opened | null;
  viewport: (Position & { zoom: number }) | null;
};

export const useView = create<View>(() => ({
  tab: "editor",
  selectedNodes: [],
  selectedNotes: [],
  selectedWires: [],
  wireInReach: undefined,
  typingIn: null,
  shownNode: null,
  opened: null,
  viewport: null,
}));

export function selectNodes(selectedNodes: NodeId[]): void {
  useView.setState((view) => ({ selectedNodes, shownNode: selectedNodes.at(-1) ?? view.shownNode }));
}

type Selection = { nodes?: NodeId[]; notes?: number[]; wires?: string[] };

/** Selects these, and nothing else. */
export function select({ nodes = [], notes = [], wires = [] }: Selection): void {
  useView.setState({ selectedNotes: notes, selectedWires: wires });
  selectNodes(nodes);
}

export function openNode(node: NodeId, setting: string | null = null): void {
  select({ nodes: [node] });
  useView.setState({ tab: "editor", opened: { node, setting } });
}

export function closeNode(): void {
  useView.setState({ opened: null });
}
