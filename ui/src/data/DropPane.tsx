import type { ReactNode } from "react";
import { useFileDrop } from "@/api/window";
import { classes } from "@/lib/classes";

type Props = { onDrop: (paths: string[]) => unknown; children: ReactNode };

/** Takes the files that are dropped on the window, and is outlined while they hover. */
export function DropPane({ onDrop, children }: Props): ReactNode {
  const hovering = useFileDrop(onDrop);
  return (
    <div
      data-dropping={hovering}
      className={classes("h-full", hovering && "outline-2 -outline-offset-4 outline-accent outline-dashed")}
    >
      {children}
    </div>
  );
}
