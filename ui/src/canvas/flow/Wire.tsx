import { BaseEdge, type EdgeProps, getBezierPath } from "@xyflow/react";
import type { ReactNode } from "react";
import { count } from "@/lib/format";
import { useAnalysis } from "@/workflow/analysis";
import { MAIN } from "@/workflow/wires";

export function Wire(props: EdgeProps): ReactNode {
  const [path, x, y] = getBezierPath(props);
  const rows = useAnalysis(
    (state) => (state.trial ?? state.preview)?.nodes[props.source]?.ports[props.sourceHandleId ?? MAIN],
  );
  return (
    <>
      <BaseEdge path={path} />
      {rows !== undefined && (
        <text
          x={x}
          y={y - 7}
          textAnchor="middle"
          strokeWidth={4}
          paintOrder="stroke"
          className="fill-muted stroke-sunken text-xs"
        >
          {count(rows)}
        </text>
      )}
    </>
  );
}
