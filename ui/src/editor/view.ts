import { create } from "zustand";
import type { NodeId, Position } from "@/api/types";

/** The node whose view covers the editor, and the setting to go to in it. */
export type Opened = { node: NodeId; setting: string | null };

/** What the editor is looking at. None of it is saved or undone. */
type View = {
  tab: "editor" | "runs" | "spending";
  selectedNodes: NodeId[];
  selectedWires: string[];
  /** The node whose rows are beneath the canvas. It stays when the selection is cleared. */
  shownNode: NodeId | null;
  opened: Opened | null;
  viewport: (Position & { zoom: number }) | null;
};

export const useView = create<View>(() => ({
  tab: "editor",
  selectedNodes: [],
  selectedWires: [],
  shownNode: null,
  opened: null,
  viewport: null,
}));

export function selectNodes(selectedNodes: NodeId[]): void {
  useView.setState((view) => ({ selectedNodes, shownNode: selectedNodes.at(-1) ?? view.shownNode }));
}

export function openNode(node: NodeId, setting: string | null = null): void {
  selectNodes([node]);
  useView.setState({ tab: "editor", opened: { node, setting } });
}

export function closeNode(): void {
  useView.setState({ opened: null });
}
