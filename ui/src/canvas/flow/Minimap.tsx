import { useReactFlow, useViewportStore } from "@xyflow/react";
import { type PointerEvent, type ReactNode, useMemo } from "react";
import { around } from "@/workflow/box";
import { useDrawn } from "../drawn";
import { boxOf } from "../geometry";
import { boxInView } from "./useDetail";

const MARGIN = 200;

/** The whole workflow, with the part in view. xyflow's own redraws a shape for every node at each step of a drag. */
export function Minimap(): ReactNode {
  const flow = useReactFlow();
  const nodes = useDrawn((drawn) => drawn.workflow.nodes);
  const [{ x, y, width, height }, shapes] = useMemo(() => {
    const boxes = nodes.map(boxOf);
    return [around(boxes), boxes.map((box) => `M${box.x} ${box.y}h${box.width}v${box.height}H${box.x}z`).join("")];
  }, [nodes]);
  if (nodes.length === 0) return null;

  const lookAt = ({ buttons, clientX, clientY, currentTarget }: PointerEvent<SVGSVGElement>): void => {
    if (buttons !== 1) return;
    const point = new DOMPoint(clientX, clientY).matrixTransform(currentTarget.getScreenCTM()?.inverse());
    flow.setCenter(point.x, point.y, { zoom: flow.getZoom() });
  };
  return (
    <svg
      role="img"
      aria-label="Minimap"
      viewBox={`${x - MARGIN} ${y - MARGIN} ${width + 2 * MARGIN} ${height + 2 * MARGIN}`}
      className="absolute right-4 bottom-4 z-10 h-24 w-42 cursor-pointer rounded-lg border border-edge bg-surface"
      onPointerDown={(event) => {
        event.currentTarget.setPointerCapture(event.pointerId);
        lookAt(event);
      }}
      onPointerMove={(event) => event.currentTarget.hasPointerCapture(event.pointerId) && lookAt(event)}
    >
      <path d={shapes} className="fill-edge" />
      <ViewFrame />
    </svg>
  );
}

function ViewFrame(): ReactNode {
  const box = boxInView(useViewportStore());
  return <rect {...box} vectorEffect="non-scaling-stroke" className="fill-accent/10 stroke-accent" />;
}
