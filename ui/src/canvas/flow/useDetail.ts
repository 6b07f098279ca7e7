import { useViewportStore } from "@xyflow/react";
import { useMemo } from "react";
import type { NodeId } from "@/api/types";
import type { Box } from "@/workflow/box";
import { NODE_SIZE, positionOf } from "@/workflow/layout";
import { useDrawn } from "../drawn";

/** A web view with no graphics card cannot redraw many more cards than this in one frame. */
const MOST_CARDS = 40;
export const READABLE_ZOOM = 0.6;
const TITLED_ZOOM = 0.25;

/** A large workflow has only the nodes in view drawn, and from afar they are blocks, with titles or without. */
export type Detail = { look: "card" | "titledBlock" | "block"; inView: Set<NodeId> | "all" };

type Viewport = { transform: [x: number, y: number, zoom: number]; width: number; height: number };

/** The part of the canvas that is on screen. */
export function boxInView({ transform: [x, y, zoom], width, height }: Viewport): Box {
  return { x: -x / zoom, y: -y / zoom, width: width / zoom, height: height / zoom };
}

export function useDetail(): Detail {
  const nodes = useDrawn((drawn) => drawn.workflow.nodes);
  const isSmall = nodes.length <= MOST_CARDS;
  const look = useViewportStore(({ transform: [, , zoom] }) => {
    if (isSmall || zoom >= READABLE_ZOOM) return "card";
    return zoom >= TITLED_ZOOM ? "titledBlock" : "block";
  });
  // As text, so that a move which brings no node into view changes nothing.
  const ids = useViewportStore((viewport) => {
    if (isSmall || look === "block") return null;
    const { x, y, width, height } = boxInView(viewport);
    const inView = nodes.filter((node) => {
      const [left, top] = [positionOf(node).x - x, positionOf(node).y - y];
      return left > -NODE_SIZE.width && left < width && top > -2 * NODE_SIZE.height && top < height;
    });
    return JSON.stringify(inView.map(({ id }) => id));
  });
  return useMemo(() => ({ look, inView: ids === null ? "all" : new Set(JSON.parse(ids)) }), [look, ids]);
}

export function isDrawn({ inView }: Detail, node: NodeId): boolean {
  return inView === "all" || inView.has(node);
}

export function isCard(detail: Detail, node: NodeId): boolean {
  return detail.look === "card" && isDrawn(detail, node);
}
