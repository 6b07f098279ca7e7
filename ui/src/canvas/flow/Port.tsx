import { Handle, Position, useConnection, useUpdateNodeInternals } from "@xyflow/react";
import type { ReactNode } from "react";
import { useEffect } from "react";
import { classes } from "@/lib/classes";

/** Has the wires find a node's ports again when they change, which need not change its size. */
export function usePortLayout(node: string, layout: string): void {
  const remeasure = useUpdateNodeInternals();

  useEffect(() => {
    if (layout) remeasure(node);
  }, [node, layout, remeasure]);
}

type Props = { side: "input" | "output"; name: string };

/** A port on the edge of the nearest positioned box. It can be grabbed from further away than it is drawn. */
export function Port({ side, name }: Props): ReactNode {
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

/** A port that shows, with its name, while the pointer is over its card or is drawing a wire that it could take. */
export function SparePort({ side, name }: Props): ReactNode {
  const isWanted = useConnection(({ fromHandle }) => fromHandle?.type === (side === "input" ? "source" : "target"));
  return (
    <div className={isWanted ? undefined : "invisible group-hover:visible"}>
      <span
        className={classes(
          "pointer-events-none absolute top-1.5 text-xs text-muted",
          side === "input" ? "right-full mr-2.5" : "left-full ml-2.5",
        )}
      >
        {name}
      </span>
      <Port side={side} name={name} />
    </div>
  );
}
