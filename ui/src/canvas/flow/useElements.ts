import type { Edge, Node, OnEdgesChange, OnNodesChange } from "@xyflow/react";
import { useCallback, useLayoutEffect, useMemo, useState } from "react";
import type { Position } from "@/api/types";
import { selectNodes, useView } from "@/editor/view";
import { sameJson } from "@/lib/json";
import { edit, nodeTitle, useDocument } from "@/workflow/document";
import { moveNodes, positionOf } from "@/workflow/layout";
import { titleOf } from "@/workflow/nodes";
import { parseEnd, wireId } from "@/workflow/wires";

function applySelection(ids: string[], changes: { id: string; selected: boolean }[]): string[] {
  const untouched = ids.filter((id) => !changes.some((change) => change.id === id));
  return [...untouched, ...changes.filter(({ selected }) => selected).map(({ id }) => id)];
}

/**
 * The workflow's nodes as xyflow wants them. Sizes and a drag in progress stay here, and an unchanged node keeps its
 * identity, so a drag redraws one node and reaches the workflow as one edit.
 */
export function useFlowNodes(): [Node[], OnNodesChange] {
  const source = useDocument((state) => state.history.present.nodes);
  const selection = useView((view) => view.selectedNodes);
  const [nodes, setNodes] = useState<Node[]>([]);

  useLayoutEffect(() => {
    setNodes((drawn) => {
      const byId = new Map(drawn.map((node) => [node.id, node]));
      return source.map((node) => {
        const old = byId.get(node.id);
        const position = old?.dragging ? old.position : positionOf(node);
        const next = {
          id: node.id,
          type: "card",
          data: {},
          ...old,
          position,
          selected: selection.includes(node.id),
          ariaLabel: titleOf(node),
        };
        return old && sameJson(old, next) ? old : next;
      });
    });
  }, [source, selection]);

  const onChange: OnNodesChange = useCallback((changes) => {
    setNodes((drawn) => changes.applyTo(drawn));
    const selected = changes.getByType("select");
    if (selected.length > 0) selectNodes(applySelection(useView.getState().selectedNodes, selected));
    const landed = new Map<string, Position>();
    for (const { id, position, dragging } of changes.getByType("position")) {
      if (position && !dragging) landed.set(id, position);
    }
    if (landed.size > 0) edit((workflow) => moveNodes(workflow, landed), `move ${[...landed.keys()]}`);
  }, []);

  return [nodes, onChange];
}

const onEdgesChange: OnEdgesChange = (changes) =>
  useView.setState((view) => ({ selectedWires: applySelection(view.selectedWires, changes.getByType("select")) }));

export function useFlowEdges(): [Edge[], OnEdgesChange] {
  const source = useDocument((state) => state.history.present.edges);
  const selection = useView((view) => view.selectedWires);
  const edges = useMemo(
    () =>
      source.map((edge): Edge => {
        const [id, from, to] = [wireId(edge), parseEnd(edge.from), parseEnd(edge.to)];
        return {
          id,
          source: from.node,
          sourceHandle: from.port,
          target: to.node,
          targetHandle: to.port,
          selected: selection.includes(id),
          ariaLabel: `Wire from ${nodeTitle(from.node)} to ${nodeTitle(to.node)}`,
        };
      }),
    [source, selection],
  );
  return [edges, onEdgesChange];
}
