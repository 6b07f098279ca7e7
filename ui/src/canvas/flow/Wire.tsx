import { BaseEdge, type EdgeProps, getBezierPath } from "@xyflow/react";
import type { ReactNode } from "react";
import type { Position } from "@/api/types";
import { useView } from "@/editor/view";
import { count } from "@/lib/format";
import { useAnalysis } from "@/workflow/analysis";
import { WireLabel } from "@/workflow/WireLabel";
import { MAIN } from "@/workflow/wires";
import { useDrawn } from "../drawn";
import { MARKS } from "../marks";

export function wireOf(element: EventTarget): string | undefined {
  return element instanceof Element
    ? element.closest<SVGElement>(".react-flow__edge:not(.proposed)")?.dataset.id
    : undefined;
}

/** The wire at a point on screen, even under a node that is being dragged. */
export function wireAt({ x, y }: Position): string | undefined {
  return document.elementsFromPoint(x, y).map(wireOf).find(Boolean);
}

export function Wire(props: EdgeProps): ReactNode {
  const inReach = useView((view) => view.wireInReach === props.id);
  const mark = useDrawn((drawn) => drawn.wires.get(props.id));
  const [path, x, y] = getBezierPath(props);
  const rows = useAnalysis(
    (state) => (state.trial ?? state.preview)?.nodes[props.source]?.ports[props.sourceHandleId ?? MAIN],
  );
  return (
    <>
      <BaseEdge
        path={path}
        interactionWidth={32}
        className={inReach ? "stroke-accent stroke-3" : mark && MARKS[mark].wire}
      />
      {rows !== undefined && !mark && (
        <WireLabel x={x} y={y}>
          {count(rows)}
        </WireLabel>
      )}
    </>
  );
}
