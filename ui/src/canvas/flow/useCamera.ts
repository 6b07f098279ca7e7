import { getViewportForBounds, useReactFlow, useViewportStore } from "@xyflow/react";
import type { RefObject } from "react";
import type { Node, NodeId, Position } from "@/api/types";
import { useView } from "@/editor/view";
import { currentWorkflow } from "@/workflow/document";
import { NODE_SIZE, positionOf } from "@/workflow/layout";
import { findNode } from "@/workflow/nodes";
import type { LooseEnd } from "../actions";
import { heightOf } from "../geometry";

const FIT = { maxZoom: 1, padding: "56px" } as const;
export const MIN_ZOOM = 0.2;

/** The room beside a node for pulling a wire out of it. */
const WIRE_ROOM = 48;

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

function cornersOf(node: Node): Position[] {
  const { x, y } = positionOf(node);
  return [
    { x, y },
    { x: x + NODE_SIZE.width, y: y + heightOf(node) },
  ];
}

export function useCamera(surface: RefObject<HTMLElement | null>): Camera {
  const flow = useReactFlow();
  const bounds = (): DOMRect => surface.current?.getBoundingClientRect() ?? new DOMRect();
  const inSight = ({ x, y }: Position, margin = 0): boolean => {
    const { left, right, top, bottom } = bounds();
    return x >= left + margin && x <= right - margin && y >= top && y <= bottom;
  };
  // Worked out from the workflow, because an edit made in the same event has yet to reach the canvas.
  const fitAll = (): void => {
    const corners = currentWorkflow().nodes.flatMap(cornersOf);
    if (corners.length === 0) return;
    const [xs, ys] = [corners.map(({ x }) => x), corners.map(({ y }) => y)];
    const [x, y] = [Math.min(...xs), Math.min(...ys)];
    const box = { x, y, width: Math.max(...xs) - x, height: Math.max(...ys) - y };
    const viewport = getViewportForBounds(box, bounds().width, bounds().height, MIN_ZOOM, FIT.maxZoom, FIT.padding);
    useView.setState({ viewport });
    flow.setViewport(viewport);
  };

  return {
    fit: fitAll,
    zoomIn: () => flow.zoomIn(),
    zoomOut: () => flow.zoomOut(),
    reveal(id) {
      const node = findNode(currentWorkflow(), id);
      if (node && !cornersOf(node).every((corner) => inSight(flow.flowToScreenPosition(corner), WIRE_ROOM))) fitAll();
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
