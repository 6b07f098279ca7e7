import type { Edge, Node, OnEdgesChange, OnNodesChange } from "@xyflow/react";
import { useCallback, useLayoutEffect, useMemo, useState } from "react";
import { shallow } from "zustand/shallow";
import type { Position, Workflow } from "@/api/types";
import { selectNodes, useView } from "@/editor/view";
import { edit, nodeTitle, useDocument } from "@/workflow/document";
import { moveNodes, positionOf, rounded } from "@/workflow/layout";
import { titleOf } from "@/workflow/nodes";
import { updateNote } from "@/workflow/notes";
import { parseEnd, wireId } from "@/workflow/wires";

import { useDrawn } from "../drawn";
import { type Detail, isCard, isDrawn } from "./useDetail";

/** xyflow knows a note as a node, by an id that no node can have. */
const NOTE = "#";

/** What is only proposed can be looked at, and not edited. */
const PROPOSED = { className: "proposed", selectable: false, focusable: false, draggable: false, connectable: false };
const OWN = { className: undefined, selectable: true, focusable: true, draggable: true, connectable: true };

export function noteIndex(id: string): number | undefined {
  return id.startsWith(NOTE) ? Number(id.slice(NOTE.length)) : undefined;
}

function applySelection(ids: string[], changes: { id: string; selected: boolean }[]): string[] {
  const changed = new Set(changes.map(({ id }) => id));
  return [...ids.filter((id) => !changed.has(id)), ...changes.filter(({ selected }) => selected).map(({ id }) => id)];
}

function selectCards(changes: { id: string; selected: boolean }[]): void {
  const { selectedNodes, selectedNotes } = useView.getState();
  const ids = applySelection([...selectedNodes, ...selectedNotes.map((index) => NOTE + index)], changes);
  useView.setState({ selectedNotes: ids.flatMap((id) => noteIndex(id) ?? []) });
  selectNodes(ids.filter((id) => noteIndex(id) === undefined));
}

function moveCards(workflow: Workflow, positions: Map<string, Position>): Workflow {
  let moved = moveNodes(workflow, positions);
  for (const [id, position] of positions) {
    const index = noteIndex(id);
    if (index !== undefined) moved = updateNote(moved, index, { position: rounded(position) });
  }
  return moved;
}

/**
 * The workflow's nodes and notes as xyflow wants them. Sizes and a drag in progress stay here, and an unchanged node
 * keeps its identity, so a drag redraws one node and reaches the workflow as one edit.
 */
export function useFlowNodes(detail: Detail): [Node[], OnNodesChange] {
  const source = useDrawn((drawn) => drawn.workflow.nodes);
  const marked = useDrawn((drawn) => drawn.changes);
  const notes = useDocument((state) => state.history.present.notes);
  const selectedNodes = useView((view) => view.selectedNodes);
  const selectedNotes = useView((view) => view.selectedNotes);
  const [nodes, setNodes] = useState<Node[]>([]);

  useLayoutEffect(() => {
    const wanted = [
      ...(notes ?? []).map(({ position, width, height }, index) => ({
        id: NOTE + index,
        type: "note",
        position,
        width,
        height,
        // Beneath the wires, so that a note can stand behind a group of nodes.
        zIndex: -1,
        selected: selectedNotes.includes(index),
        ariaLabel: `Note ${index + 1}`,
      })),
      ...source.map((node) => ({
        id: node.id,
        type: detail.look,
        hidden: !isDrawn(detail, node.id),
        position: positionOf(node),
        selected: selectedNodes.includes(node.id),
        ariaLabel: titleOf(node),
        ...(marked.get(node.id)?.mark === "added" ? PROPOSED : OWN),
      })),
    ];
    setNodes((drawn) => {
      const byId = new Map(drawn.map((node) => [node.id, node]));
      return wanted.map((node) => {
        const old = byId.get(node.id);
        const next = { data: {}, ...old, ...node, ...(old?.dragging && { position: old.position, hidden: false }) };
        return old && shallow(old.position, next.position) && shallow(old, { ...next, position: old.position })
          ? old
          : next;
      });
    });
  }, [source, marked, notes, selectedNodes, selectedNotes, detail]);

  const onChange: OnNodesChange = useCallback((changes) => {
    setNodes((drawn) => changes.applyTo(drawn));
    const selected = changes.getByType("select");
    if (selected.length > 0) selectCards(selected);
    const landed = new Map<string, Position>();
    for (const { id, position, dragging } of changes.getByType("position")) {
      if (position && !dragging) landed.set(id, position);
    }
    if (landed.size > 0) edit((workflow) => moveCards(workflow, landed), `move ${[...landed.keys()]}`);
  }, []);

  return [nodes, onChange];
}

const onEdgesChange: OnEdgesChange = (changes) =>
  useView.setState((view) => ({ selectedWires: applySelection(view.selectedWires, changes.getByType("select")) }));

export function useFlowEdges(detail: Detail): [Edge[], OnEdgesChange] {
  const source = useDrawn((drawn) => drawn.workflow.edges);
  const marked = useDrawn((drawn) => drawn.wires);
  const selection = useView((view) => view.selectedWires);
  const drawn = useMemo(
    () =>
      source.map((edge): Edge => {
        const [id, from, to] = [wireId(edge), parseEnd(edge.from), parseEnd(edge.to)];
        return {
          id,
          source: from.node,
          sourceHandle: from.port,
          target: to.node,
          targetHandle: to.port,
          ariaLabel: `Wire from ${nodeTitle(from.node)} to ${nodeTitle(to.node)}`,
          ...(marked.get(id) === "added" && PROPOSED),
        };
      }),
    [source, marked],
  );
  const edges = useMemo(
    () =>
      drawn
        .filter(({ source, target }) => isCard(detail, source) && isCard(detail, target))
        .map((edge) => (selection.includes(edge.id) ? { ...edge, selected: true } : edge)),
    [drawn, selection, detail],
  );
  return [edges, onEdgesChange];
}
