import type { ReactNode } from "react";
import type { NodeId } from "@/api/types";
import { classes } from "@/lib/classes";
import { kindOf } from "@/workflow/document";
import { NODE_SIZE } from "@/workflow/layout";
import { findNode, titleOf } from "@/workflow/nodes";

import { BARE_HEIGHT } from "./cardPorts";
import { drawnWorkflow } from "./drawn";

const SIZE = { width: NODE_SIZE.width, height: BARE_HEIGHT };

type Props = { id: NodeId; selected: boolean; titled?: boolean };

/** A node seen from too far away for a card. Hundreds are drawn at once, so it is one plain box that watches nothing. */
export function NodeBlock({ id, selected, titled }: Props): ReactNode {
  const node = findNode(drawnWorkflow(), id);
  if (!node) return null;
  const isAi = kindOf(node)?.category === "ai";
  const look = titled
    ? classes(
        "border-2 p-3 text-2xl font-medium",
        selected ? "border-accent" : "border-edge",
        isAi ? "bg-accent-soft" : "bg-surface",
      )
    : classes(selected ? "bg-accent" : isAi ? "bg-accent/40" : "bg-edge");
  return (
    <div title={titleOf(node)} style={SIZE} className={look}>
      {titled && <span className="line-clamp-2 leading-7">{titleOf(node)}</span>}
    </div>
  );
}
