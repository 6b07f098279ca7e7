import { type FitViewOptions, useReactFlow, useViewportStore } from "@xyflow/react";
import type { RefObject } from "react";
import type { NodeId, Position } from "@/api/types";
import { currentWorkflow } from "@/workflow/document";
import { NODE_SIZE, positionOf } from "@/workflow/layout";
import { findNode } from "@/workflow/nodes";
import type { LooseEnd } from "../actions";

export const FIT: FitViewOptions = { maxZoom: 1, padding: "56px" };

/** How far below a node's top its main ports are. */
const PORT_HEIGHT = 26;

/** Moves the view, and turns points on screen into spots for nodes. */
export type Camera = {
  fit: () => void;
  zoomIn: () => void;
  zoomOut: () => void;
  /** Fits the workflow if this node is out of sight. */
  reveal: (node: NodeId) => void;
  /** For a node centred on `point`, or in the view if `point` is not on the canvas. */
  spotAt: (point: Position | null) => Position;
  /** For a node whose main port meets a wire that was pulled from `side` and let go at `point`. */
  spotBeside: (point: Position, side: LooseEnd["side"]) => Position;
};

export function useCamera(surface: RefObject<HTMLElement | null>): Camera {
  const flow = useReactFlow();
  const bounds = (): DOMRect => surface.current?.getBoundingClientRect() ?? new DOMRect();
  const inSight = ({ x, y }: Position): boolean => {
    const { left, right, top, bottom } = bounds();
    return x >= left && x <= right && y >= top && y <= bottom;
  };
  // An edit made in the same event has yet to reach the canvas.
  const fitAll = (): void => void requestAnimationFrame(() => flow.fitView(FIT));

  return {
    fit: fitAll,
    zoomIn: () => flow.zoomIn(),
    zoomOut: () => flow.zoomOut(),
    reveal(id) {
      const node = findNode(currentWorkflow(), id);
      if (!node) return;
      const { x, y } = positionOf(node);
      const corners = [
        { x, y },
        { x: x + NODE_SIZE.width, y: y + NODE_SIZE.height },
      ];
      if (!corners.map(flow.flowToScreenPosition).every(inSight)) fitAll();
    },
    spotAt(point) {
      const { left, top, width, height } = bounds();
      const { x, y } = flow.screenToFlowPosition(
        point && inSight(point) ? point : { x: left + width / 4, y: top + height / 2 },
      );
      return { x: x - NODE_SIZE.width / 2, y: y - NODE_SIZE.height / 2 };
    },
    spotBeside(point, side) {
      const { x, y } = flow.screenToFlowPosition(point);
      return { x: side === "output" ? x : x - NODE_SIZE.width, y: y - PORT_HEIGHT };
    },
  };
}

export function useZoom(): number {
  return useViewportStore((viewport) => viewport.transform[2]);
}
