import { type Node as FlowNode, getBezierPath, Position, ViewportPortal } from "@xyflow/react";
import type { ReactNode } from "react";
import { NODE_SIZE } from "@/workflow/layout";
import { findNode } from "@/workflow/nodes";
import { parseEnd } from "@/workflow/wires";
import { useDrawn } from "../drawn";
import { portHeight } from "../geometry";
import { type Detail, isCard } from "./useDetail";

/** The wires that have an end on no card, as one path with nothing to point at. */
export function PlainWires({ drawn, detail }: { drawn: FlowNode[]; detail: Detail }): ReactNode {
  const workflow = useDrawn((state) => state.workflow);
  const positions = new Map(drawn.map(({ id, position }) => [id, position]));
  const paths = workflow.edges.map((edge) => {
    const [from, to] = [parseEnd(edge.from), parseEnd(edge.to)];
    const [source, target] = [findNode(workflow, from.node), findNode(workflow, to.node)];
    const [start, end] = [positions.get(from.node), positions.get(to.node)];
    if (!source || !target || !start || !end || (isCard(detail, from.node) && isCard(detail, to.node))) return "";
    return getBezierPath({
      sourceX: start.x + NODE_SIZE.width,
      sourceY: start.y + portHeight(source, "output", from.port),
      sourcePosition: Position.Right,
      targetX: end.x,
      targetY: end.y + portHeight(target, "input", to.port),
      targetPosition: Position.Left,
    })[0];
  });
  return (
    <ViewportPortal>
      <svg aria-hidden className="absolute -z-1 overflow-visible fill-none stroke-wire">
        <path d={paths.join("")} strokeWidth={detail.look === "card" ? 1.5 : 4} />
      </svg>
    </ViewportPortal>
  );
}
