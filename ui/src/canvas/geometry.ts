import type { Node } from "@/api/types";
import { NODE_SIZE } from "@/workflow/layout";
import { currentOutputs } from "@/workflow/ports";
import { MAIN } from "@/workflow/wires";

/** The height of a line of side ports on a card. */
export const PORT_LINE = 20;

/** The room that a node's card needs, with its branches. */
export function heightOf(node: Node): number {
  const lines = currentOutputs(node).filter(({ port }) => port !== MAIN).length;
  return NODE_SIZE.height + PORT_LINE * Math.max(0, lines - 1);
}
