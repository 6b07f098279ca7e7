import dagre from "@dagrejs/dagre";
import type { EventKind, Link, MappedWorkflow, Position, WorkflowMap } from "@/api/types";
import { facts } from "@/lib/format";

export const CARD = { width: 250, height: 104 };
export const LABEL = { width: 170, height: 40 };

const HOW: Record<EventKind, string> = {
  "ai.agent.completed": "has answered",
  "ai.agent.failed": "has failed",
  "ai.agent.requested": "is asked",
};

export type LaidOut = {
  width: number;
  height: number;
  /** By their middles, as are the links' labels. */
  cards: (MappedWorkflow & Position)[];
  links: (Link & Position & { path: string })[];
};

/** What the node does to start the other workflow, and with which rows. */
export function howOf({ event, branch }: Link): string {
  return facts(event ? HOW[event] : "calls", branch);
}

/** Level at each point, so that a wire leaves and meets its cards square on. */
function pathThrough(points: Position[]): string {
  const step = ({ x, y }: Position, index: number): string => {
    const from = points[index - 1];
    return from ? `C${(from.x + x) / 2} ${from.y} ${(from.x + x) / 2} ${y} ${x} ${y}` : `M${x} ${y}`;
  };
  return points.map(step).join("");
}

export function isLinked({ id }: MappedWorkflow, { links }: WorkflowMap): boolean {
  return links.some(({ from, to }) => from === id || to === id);
}

export function layOut(map: WorkflowMap): LaidOut {
  const [workflows, { links }] = [map.workflows.filter((workflow) => isLinked(workflow, map)), map];
  const graph = new dagre.graphlib.Graph({ multigraph: true });
  graph.setGraph({ rankdir: "LR", ranksep: 64, nodesep: 24, edgesep: 12, marginx: 4, marginy: 4 });
  for (const { id } of workflows) graph.setNode(`${id}`, { ...CARD });
  for (const [index, { from, to }] of links.entries())
    graph.setEdge(`${from}`, `${to}`, { ...LABEL, labelpos: "c" }, `${index}`);
  dagre.layout(graph);

  const middleOf = (id: number): Position => ({ x: graph.node(`${id}`).x, y: graph.node(`${id}`).y });
  const place = (link: Link, index: number): LaidOut["links"][number] => {
    const { x, y, points } = graph.edge(`${link.from}`, `${link.to}`, `${index}`);
    const [from, to] = [middleOf(link.from), middleOf(link.to)];
    if (link.from === link.to) {
      const [right, below] = [from.x + CARD.width / 2, from.y + CARD.height / 2];
      const path = `M${right - 20} ${below}V${y}H${from.x - CARD.width / 2 + 20}V${below}`;
      return { ...link, x: from.x, y, path };
    }
    // A link that closes a loop runs from right to left, and is kept clear of the one that it answers.
    const [way, drop] = to.x > from.x ? [1, 0] : [-1, 24];
    const side = (card: Position, sign: number): Position => ({
      x: card.x + (sign * CARD.width) / 2,
      y: card.y + drop,
    });
    const through = (point: Position): Position[] =>
      point.x === x ? [-way, way].map((sign) => ({ x: x + (sign * LABEL.width) / 2, y })) : [point];
    return {
      ...link,
      x,
      y,
      path: pathThrough([side(from, way), ...points.slice(1, -1).flatMap(through), side(to, -way)]),
    };
  };
  const { width = 0, height = 0 } = graph.graph();
  return {
    width,
    height,
    cards: workflows.map((workflow) => ({ ...workflow, ...middleOf(workflow.id) })),
    links: links.map(place),
  };
}
