import type { Node } from "@/api/types";
import type { Box } from "@/workflow/box";
import { currentWorkflow } from "@/workflow/document";
import { NODE_SIZE, positionOf } from "@/workflow/layout";
import { currentOutputs } from "@/workflow/ports";
import { MAIN } from "@/workflow/wires";

import { inputSide, outputSide } from "./cardPorts";

/** The height of a card with only main ports. */
export const BARE_HEIGHT = 82;
/** The height of a line of side ports on a card. */
export const PORT_LINE = 20;
/** How far below a card's top its main ports are, and its first line of side ports. */
export const PORT_HEIGHT = 26;
const FIRST_SIDE_PORT = 59;

function linesOf(node: Node, side: "input" | "output"): string[] {
  const { edges } = currentWorkflow();
  const { lines } = side === "input" ? inputSide(node, edges) : outputSide(node, edges, currentOutputs(node));
  return lines.map(({ port }) => port);
}

export function heightOf(node: Node): number {
  return BARE_HEIGHT + PORT_LINE * Math.max(linesOf(node, "input").length, linesOf(node, "output").length);
}

export function boxOf(node: Node): Box {
  return { ...positionOf(node), width: NODE_SIZE.width, height: heightOf(node) };
}

/** How far below the top of its card a wired port is. */
export function portHeight(node: Node, side: "input" | "output", port: string): number {
  return port === MAIN ? PORT_HEIGHT : FIRST_SIDE_PORT + PORT_LINE * linesOf(node, side).indexOf(port);
}
