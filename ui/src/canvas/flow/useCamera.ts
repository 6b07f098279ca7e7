import { getViewportForBounds, useReactFlow, useViewportStore, type Viewport } from "@xyflow/react";
import type { RefObject } from "react";
import type { Node, NodeId, Position } from "@/api/types";
import { useView } from "@/editor/view";
import { around, type Box } from "@/workflow/box";
import { NODE_SIZE } from "@/workflow/layout";
import { findNode } from "@/workflow/nodes";
import type { LooseEnd } from "../actions";
import { drawnWorkflow } from "../drawn";
import { boxOf, PORT_HEIGHT } from "../geometry";

import { READABLE_ZOOM } from "./useDetail";

const FIT = { maxZoom: 1, padding: "56px" } as const;
export const MIN_ZOOM = 0.1;

/** The room beside a node for pulling a wire out of it. */
const WIRE_ROOM = 48;

/** Moves the view, and turns points on screen into spots for nodes. */
export type Camera = {
  fit: () => void;
  zoomIn: () => void;
  zoomOut: () => void;
  /** Brings a node into sight: with the whole workflow, unless that would be too small to read. */
  reveal: (node: NodeId) => void;
  /** Shows the whole workflow or, if that would be too small to read, these nodes. */
  frame: (nodes: NodeId[]) => void;
  /** For a node centred on `point`, or in the view if `point` is not on the canvas. */
  spotAt: (point: Position | null) => Position;
  /** For a node whose main port meets a wire that was pulled from `side` and let go at `point`. */
  spotBeside: (point: Position, side: LooseEnd["side"]) => Position;
};

function cornersOf(node: Node): Position[] {
  const { x, y, width, height } = boxOf(node);
  return [
    { x, y },
    { x: x + width, y: y + height },
  ];
}

export function useCamera(surface: RefObject<HTMLElement | null>): Camera {
  const flow = useReactFlow();
  const bounds = (): DOMRect => surface.current?.getBoundingClientRect() ?? new DOMRect();
  const inSight = ({ x, y }: Position, margin = 0): boolean => {
    const { left, right, top, bottom } = bounds();
    return x >= left + margin && x <= right - margin && y >= top && y <= bottom;
  };
  const viewOf = (boxes: Box[]): Viewport =>
    getViewportForBounds(around(boxes), bounds().width, bounds().height, MIN_ZOOM, FIT.maxZoom, FIT.padding);
  const look = (viewport: Viewport): void => {
    useView.setState({ viewport });
    flow.setViewport(viewport);
  };
  // Worked out from the workflow, because an edit made in the same event has yet to reach the canvas.
  const viewOfAll = (): Viewport => {
    const { nodes, notes = [] } = drawnWorkflow();
    return viewOf([...nodes.map(boxOf), ...notes.map((note) => ({ ...note, ...note.position }))]);
  };
  const fitAll = (): void => {
    if (drawnWorkflow().nodes.length > 0) look(viewOfAll());
  };

  return {
    fit: fitAll,
    zoomIn: () => flow.zoomIn(),
    zoomOut: () => flow.zoomOut(),
    reveal(id) {
      const node = findNode(drawnWorkflow(), id);
      if (!node || cornersOf(node).every((corner) => inSight(flow.flowToScreenPosition(corner), WIRE_ROOM))) return;
      if (viewOfAll().zoom >= READABLE_ZOOM) return fitAll();
      const { x, y, width, height } = boxOf(node);
      flow.setCenter(x + width / 2, y + height / 2, { zoom: Math.max(flow.getZoom(), READABLE_ZOOM) });
    },
    frame(ids) {
      const boxes = drawnWorkflow()
        .nodes.filter(({ id }) => ids.includes(id))
        .map(boxOf);
      if (viewOfAll().zoom >= READABLE_ZOOM) fitAll();
      else if (boxes.length > 0) look(viewOf(boxes));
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
