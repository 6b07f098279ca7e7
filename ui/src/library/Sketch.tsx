import type { ReactNode } from "react";
import type { Position, Workflow } from "@/api/types";
import { around } from "@/workflow/box";
import { placeUnplaced, positionOf } from "@/workflow/layout";
import { parseEnd } from "@/workflow/wires";

const SCALE = 0.11;

/** The workflow's shape, with its AI steps in colour. */
export function Sketch({ workflow }: { workflow: Workflow }): ReactNode {
  const placed = placeUnplaced(workflow);
  const spots = new Map(placed.nodes.map((node) => [node.id, positionOf(node)]));
  const box = around([...spots.values()].map((spot) => ({ ...spot, width: 0, height: 0 })));
  const at = (end: string): Position => {
    const { x = 0, y = 0 } = spots.get(parseEnd(end).node) ?? {};
    return { x: (x - box.x - box.width / 2) * SCALE, y: (y - box.y - box.height / 2) * SCALE };
  };
  const curve = (from: Position, to: Position): string =>
    `M${from.x} ${from.y}h10C${from.x + 22} ${from.y} ${to.x - 22} ${to.y} ${to.x - 10} ${to.y}`;
  return (
    <svg aria-hidden viewBox="-115 -30 230 60" className="h-15 w-full border-t bg-accent-faint">
      {placed.edges.map(({ from, to }) => (
        <path key={`${from} ${to}`} d={curve(at(from), at(to))} className="fill-none stroke-wire" />
      ))}
      {placed.nodes.map(({ id, kind }) => (
        <rect
          key={id}
          x={at(id).x - 10}
          y={at(id).y - 5}
          width={20}
          height={10}
          rx={3}
          className={kind.startsWith("ai.") ? "fill-accent stroke-accent" : "fill-surface stroke-wire"}
        />
      ))}
    </svg>
  );
}
