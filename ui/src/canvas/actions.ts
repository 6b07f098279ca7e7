import type { Edge, NodeId, Position, Workflow } from "@/api/types";
import { select, useView } from "@/editor/view";
import { amend, currentWorkflow, edit, kindOf } from "@/workflow/document";
import { after } from "@/workflow/layout";
import { addNode, findNode, type NodeDraft } from "@/workflow/nodes";
import { addNotes, blankNote } from "@/workflow/notes";
import { currentOutputs } from "@/workflow/ports";
import { splice } from "@/workflow/splice";
import { connect, type End, MAIN, parseEnd, wiredOutputs, wireId } from "@/workflow/wires";

/** Adding nodes, wires and notes. */

/** The end of a wire that waits for a node at its other end. */
export type LooseEnd = End & { side: "output" | "input" };

/** Where a new node goes: near a spot, at the end of a loose wire or in the middle of a whole one. */
export type Place = { spot: Position; loose?: LooseEnd; onWire?: string };

function withWire(workflow: Workflow, from: End, to: End): Workflow {
  const input = kindOf(findNode(workflow, to.node))?.inputs.find(({ name }) => name === to.port);
  const hasOutput = currentOutputs(findNode(workflow, from.node)).some(({ port }) => port === from.port);
  return input && hasOutput ? connect(workflow, from, to, input.many) : workflow;
}

export function addWire(from: End, to: End): void {
  edit((workflow) => withWire(workflow, from, to));
}

function findWire(id: string | undefined): Edge | undefined {
  return currentWorkflow().edges.find((edge) => wireId(edge) === id);
}

/** Adds and selects a node, and wires it in as far as its ports allow. */
export function placeNode(draft: NodeDraft, { spot, loose, onWire }: Place): NodeId {
  const [workflow, id] = addNode(currentWorkflow(), draft, spot);
  const own = { node: id, port: MAIN };
  edit(() => {
    if (!loose) return workflow;
    return loose.side === "output" ? withWire(workflow, loose, own) : withWire(workflow, own, loose);
  });
  if (onWire) dropOnWire(id, onWire);
  select({ nodes: [id] });
  return id;
}

export function canDropOnWire(id: NodeId): boolean {
  const workflow = currentWorkflow();
  const isWired = workflow.edges.some((edge) => [edge.from, edge.to].some((end) => parseEnd(end).node === id));
  return !isWired && Boolean(kindOf(findNode(workflow, id))?.inputs.some(({ name }) => name === MAIN));
}

/** Part of the edit that put the node there. One with no output only takes the wire's rows as well. */
export function dropOnWire(node: NodeId, wire: string): void {
  const edge = findWire(wire);
  if (!edge || !canDropOnWire(node)) return;
  const [output] = currentOutputs(findNode(currentWorkflow(), node));
  amend((workflow) =>
    output ? splice(workflow, edge, node, output.port) : withWire(workflow, parseEnd(edge.from), { node, port: MAIN }),
  );
}

/** The place for a node that follows the selected one, or the only one. */
export function afterSelection(): Place | null {
  const { nodes, edges } = currentWorkflow();
  const selected = useView.getState().selectedNodes.at(-1);
  const previous = nodes.find(({ id }) => id === selected || nodes.length === 1);
  const outputs = currentOutputs(previous).map(({ port }) => port);
  if (!previous || !outputs[0]) return null;
  // On a node with branches, each new node takes the next branch that leads nowhere yet.
  const wired = wiredOutputs(edges, previous.id);
  const port = outputs.includes(MAIN) ? MAIN : (outputs.find((branch) => !wired.includes(branch)) ?? outputs[0]);
  return { spot: after(previous), loose: { node: previous.id, port, side: "output" } };
}

/** The place for a node in the selected wire, if a wire is all that is selected. */
export function inSelectedWire(): Place | null {
  const { selectedNodes, selectedWires } = useView.getState();
  const edge = selectedNodes.length === 0 ? findWire(selectedWires.at(-1)) : undefined;
  const source = edge && findNode(currentWorkflow(), parseEnd(edge.from).node);
  return source ? { spot: after(source), onWire: wireId(edge) } : null;
}

export function placeNote(spot: Position): void {
  const [workflow, notes] = addNotes(currentWorkflow(), [blankNote(spot)]);
  edit(() => workflow);
  select({ notes });
  useView.setState({ typingIn: notes[0] });
}
