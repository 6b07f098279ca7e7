import { create } from "zustand";
import type { ChangeMark, Node, NodeChange, NodeId, NodeOutline, Proposal, Workflow } from "@/api/types";
import { currentWorkflow, useDocument } from "@/workflow/document";
import { findNode } from "@/workflow/nodes";
import { placeAdded } from "@/workflow/placeAdded";
import { outputsOf } from "@/workflow/ports";
import { parseEnd, wireId } from "@/workflow/wires";
import { cardHeight } from "./cardPorts";

/** A proposal to mark up on the canvas. `pointed` is the node whose changes are being read. */
type Markup = { proposal: Proposal | null; pointed: NodeId | null; wantsView: boolean };

export const useMarkup = create<Markup>(() => ({ proposal: null, pointed: null, wantsView: false }));

/** What the canvas draws: the workflow, and with it any nodes and wires that are only proposed. */
type Drawn = {
  workflow: Workflow;
  changes: Map<NodeId, NodeChange>;
  wires: Map<string, ChangeMark>;
  /** Of the nodes that are added or changed, as they would be. */
  outlines: Record<NodeId, NodeOutline | undefined>;
};

const UNMARKED: Omit<Drawn, "workflow"> = { changes: new Map(), wires: new Map(), outlines: {} };

export const useDrawn = create<Drawn>(() => ({ workflow: currentWorkflow(), ...UNMARKED }));

/** A proposal follows an edit only after a moment, so it is laid over the workflow as that is now. */
function markedUp(own: Workflow, proposal: Proposal): Drawn {
  const changes = new Map(proposal.nodes.map((change) => [change.id, change]));
  const isNew = ({ id, mark }: NodeChange): boolean => mark === "added" && !findNode(own, id);
  const added = proposal.nodes.filter(isNew).flatMap(({ id }) => findNode(proposal.workflow, id) ?? []);
  const nodes = [...own.nodes, ...added];
  const [ids, wired] = [new Set(nodes.map(({ id }) => id)), new Set(own.edges.map(wireId))];
  const newWires = proposal.addedWires.filter(
    (edge) => !wired.has(wireId(edge)) && ids.has(parseEnd(edge.from).node) && ids.has(parseEnd(edge.to).node),
  );
  const edges = [...own.edges, ...newWires];
  const heightOf = (node: Node): number => cardHeight(node, edges, outputsOf(node, proposal.outline.nodes[node.id]));
  return {
    workflow: placeAdded({ ...own, nodes, edges }, proposal.workflow.edges, heightOf),
    changes,
    wires: new Map([
      ...newWires.map((edge) => [wireId(edge), "added"] as const),
      ...proposal.removedWires.map((edge) => [wireId(edge), "removed"] as const),
    ]),
    outlines: Object.fromEntries([...changes.keys()].map((id) => [id, proposal.outline.nodes[id]])),
  };
}

function redraw(): void {
  const [workflow, { proposal }] = [currentWorkflow(), useMarkup.getState()];
  useDrawn.setState(proposal ? markedUp(workflow, proposal) : { workflow, ...UNMARKED });
}

useDocument.subscribe(redraw);
useMarkup.subscribe((now, before) => now.proposal !== before.proposal && redraw());

export function drawnWorkflow(): Workflow {
  return useDrawn.getState().workflow;
}
