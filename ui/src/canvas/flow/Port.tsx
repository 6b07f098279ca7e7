import { Handle, Position, useUpdateNodeInternals } from "@xyflow/react";
import type { ReactNode } from "react";
import { useEffect } from "react";

/** Has the wires find a node's ports again when they change, which need not change its size. */
export function usePortLayout(node: string, ports: string[]): void {
  const remeasure = useUpdateNodeInternals();
  const layout = ports.join();
  useEffect(() => {
    if (layout) remeasure(node);
  }, [node, layout, remeasure]);
}

/** A port on the edge of the nearest positioned box. It can be grabbed from further away than it is drawn. */
export function Port({ side, name }: { side: "input" | "output"; name: string }): ReactNode {
  return (
    <Handle
      id={name}
      type={side === "input" ? "target" : "source"}
      position={side === "input" ? Position.Left : Position.Right}
      title={`${name} ${side}`}
      className="size-2.5 rounded-full border-[1.5px] border-wire bg-surface after:absolute after:-inset-2 hover:border-accent hover:bg-accent"
    />
  );
}
