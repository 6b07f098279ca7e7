import type { Edge, Node } from "@/api/types";
import { kindOf } from "@/workflow/document";
import type { OutputPort } from "@/workflow/ports";
import { MAIN, wiredInputs, wiredOutputs } from "@/workflow/wires";

/** Most kinds have these and few nodes use them, so until it is wired each is tucked beside the footer, unnamed. */
const SPARE = ["lookups", "error"];

/** The height of a card with only main ports. */
export const BARE_HEIGHT = 82;
/** The height of a line of side ports on a card. */
export const PORT_LINE = 20;

/** One side of a card: the main port by its title, a line for each named port, and a spare one by its footer. */
export type Side = { hasMain: boolean; lines: OutputPort[]; spare: string | undefined };

function arrange(ports: OutputPort[], wired: string[]): Side {
  const spare = ports.find(({ port }) => SPARE.includes(port) && !wired.includes(port))?.port;
  const lines = ports.filter(({ port }) => port !== MAIN && port !== spare);
  return { hasMain: ports.some(({ port }) => port === MAIN), lines, spare };
}

export function inputSide(node: Node, edges: Edge[]): Side {
  const ports = kindOf(node)?.inputs.map(({ name }) => ({ port: name, label: name })) ?? [];
  return arrange(ports, wiredInputs(edges, node.id));
}

/** A wire whose port has gone stays in sight, so that it can be removed. */
export function outputSide(node: Node, edges: Edge[], offered: OutputPort[]): Side {
  const wired = wiredOutputs(edges, node.id);
  const gone = wired.filter((name) => !offered.some(({ port }) => port === name));
  return arrange([...offered, ...gone.map((port) => ({ port, label: port }))], wired);
}

export function cardHeight(node: Node, edges: Edge[], offered: OutputPort[]): number {
  const sides = [inputSide(node, edges), outputSide(node, edges, offered)];
  return BARE_HEIGHT + PORT_LINE * Math.max(...sides.map(({ lines }) => lines.length));
}
