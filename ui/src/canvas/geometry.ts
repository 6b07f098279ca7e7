import type { Node, Position } from "@/api/types";
import { kindOf } from "@/workflow/document";
import { NODE_SIZE, positionOf } from "@/workflow/layout";
import { currentOutputs } from "@/workflow/ports";
import { MAIN } from "@/workflow/wires";

export type Box = Position & { width: number; height: number };

/** The height of a line of side ports on a card. */
export const PORT_LINE = 20;
/** How far below a card's top its main ports are, and its first line of side ports. */
export const PORT_HEIGHT = 26;
const FIRST_SIDE_PORT = 59;

function sideOutputs(node: Node): string[] {
  return currentOutputs(node).flatMap(({ port }) => (port === MAIN ? [] : port));
}

/** The room that a node's card needs, with its branches. */
export function heightOf(node: Node): number {
  return NODE_SIZE.height + PORT_LINE * Math.max(0, sideOutputs(node).length - 1);
}

export function boxOf(node: Node): Box {
  return { ...positionOf(node), width: NODE_SIZE.width, height: heightOf(node) };
}

/** How far below the top of its card a port is. */
export function portHeight(node: Node, side: "input" | "output", port: string): number {
  if (port === MAIN) return PORT_HEIGHT;
  const inputs = kindOf(node)?.inputs.flatMap(({ name }) => (name === MAIN ? [] : name)) ?? [];
  return FIRST_SIDE_PORT + PORT_LINE * (side === "input" ? inputs : sideOutputs(node)).indexOf(port);
}

/** The least box that holds them all. */
export function around(boxes: Box[]): Box {
  const [x, y] = [Math.min(...boxes.map((box) => box.x)), Math.min(...boxes.map((box) => box.y))];
  const right = Math.max(...boxes.map((box) => box.x + box.width));
  const bottom = Math.max(...boxes.map((box) => box.y + box.height));
  return { x, y, width: right - x, height: bottom - y };
}
