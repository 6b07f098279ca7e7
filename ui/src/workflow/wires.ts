import type { Edge, NodeId, Workflow } from "@/api/types";

import { memoised } from "@/lib/memo";

export const MAIN = "main";

/** One end of a wire. */
export type End = { node: NodeId; port: string };

export function parseEnd(text: string): End {
  const dot = text.indexOf(".");
  return dot < 0 ? { node: text, port: MAIN } : { node: text.slice(0, dot), port: text.slice(dot + 1) };
}

export function formatEnd({ node, port }: End): string {
  return port === MAIN ? node : `${node}.${port}`;
}

export function wire(from: End, to: End): Edge {
  return { from: formatEnd(from), to: formatEnd(to) };
}

/** The same for both spellings of a main port. */
export function wireId(edge: Edge): string {
  const { from, to } = wire(parseEnd(edge.from), parseEnd(edge.to));
  return `${from}>${to}`;
}

export function isEnd(text: string, end: End): boolean {
  return formatEnd(parseEnd(text)) === formatEnd(end);
}

export function sourcesOf(workflow: Workflow, input: End): End[] {
  return workflow.edges.filter((edge) => isEnd(edge.to, input)).map((edge) => parseEnd(edge.from));
}

export function targetsOf(workflow: Workflow, output: End): End[] {
  return workflow.edges.filter((edge) => isEnd(edge.from, output)).map((edge) => parseEnd(edge.to));
}

function portsByNode(ends: string[]): Map<NodeId, Set<string>> {
  const wired = new Map<NodeId, Set<string>>();
  for (const { node, port } of ends.map(parseEnd)) wired.set(node, (wired.get(node) ?? new Set<string>()).add(port));
  return wired;
}

const wiredPorts = memoised((edges: Edge[]) => ({
  outputs: portsByNode(edges.map(({ from }) => from)),
  inputs: portsByNode(edges.map(({ to }) => to)),
}));

/** The output ports of a node that have wires. */
export function wiredOutputs(edges: Edge[], node: NodeId): string[] {
  return [...(wiredPorts(edges).outputs.get(node) ?? [])];
}

export function wiredInputs(edges: Edge[], node: NodeId): string[] {
  return [...(wiredPorts(edges).inputs.get(node) ?? [])];
}

/** An input that takes `many` wires gains one; any other has its wire replaced. */
export function connect(workflow: Workflow, from: End, to: End, many: boolean): Workflow {
  const kept = workflow.edges.filter((edge) => !isEnd(edge.to, to) || (many && !isEnd(edge.from, from)));
  return { ...workflow, edges: [...kept, wire(from, to)] };
}

export function disconnect(workflow: Workflow, wireIds: string[]): Workflow {
  return { ...workflow, edges: workflow.edges.filter((edge) => !wireIds.includes(wireId(edge))) };
}
