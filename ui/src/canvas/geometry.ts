import type { Node } from "@/api/types";
import type { Box } from "@/workflow/box";
import { NODE_SIZE, positionOf } from "@/workflow/layout";
import { currentOutputs, type OutputPort, outputsOf } from "@/workflow/ports";
import { MAIN } from "@/workflow/wires";

import { cardHeight, inputSide, outputSide, PORT_LINE } from "./cardPorts";
import { drawnWorkflow, useDrawn } from "./drawn";

/** How far below a card's top its main ports are, and its first line of side ports. */
export const PORT_HEIGHT = 26;
const FIRST_SIDE_PORT = 59;

function drawnOutputs(node: Node): OutputPort[] {
  const proposed = useDrawn.getState().outlines[node.id];
  return proposed ? outputsOf(node, proposed) : currentOutputs(node);
}

function linesOf(node: Node, side: "input" | "output"): string[] {
  const { edges } = drawnWorkflow();
  const { lines } = side === "input" ? inputSide(node, edges) : outputSide(node, edges, drawnOutputs(node));
  return lines.map(({ port }) => port);
}

export function heightOf(node: Node): number {
  return cardHeight(node, drawnWorkflow().edges, drawnOutputs(node));
}

export function boxOf(node: Node): Box {
  return { ...positionOf(node), width: NODE_SIZE.width, height: heightOf(node) };
}

/** How far below the top of its card a wired port is. */
export function portHeight(node: Node, side: "input" | "output", port: string): number {
  return port === MAIN ? PORT_HEIGHT : FIRST_SIDE_PORT + PORT_LINE * linesOf(node, side).indexOf(port);
}
