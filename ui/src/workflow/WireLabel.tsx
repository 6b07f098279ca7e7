import type { ReactNode } from "react";
import type { Position } from "@/api/types";

/** Text above a point on a wire, with a halo that keeps it legible where wires cross. */
export function WireLabel({ x, y, children }: Position & { children: string }): ReactNode {
  return (
    <text
      x={x}
      y={y - 7}
      textAnchor="middle"
      strokeWidth={4}
      paintOrder="stroke"
      className="fill-muted stroke-sunken text-xs"
    >
      {children}
    </text>
  );
}
