import { memo, type ReactNode } from "react";
import type { CellView } from "@/api/types";
import { classes } from "@/lib/classes";
import { CellText } from "../CellText";
import type { PlacedColumn } from "./useColumnScroll";

type Props = PlacedColumn & {
  cell: CellView | undefined;
  selected: boolean;
  shaded: boolean;
  /** Given to the cell under the cursor. */
  cursorId: string | undefined;
  /** Shown where there is no answer, and free to spill into the next cells. */
  children: ReactNode;
};

/** It takes no handlers, so that scrolling renders only the cells that come into view. */
export const GridCell = memo(function GridCell({
  column,
  index,
  left,
  width,
  cell,
  selected,
  shaded,
  cursorId,
  children,
}: Props): ReactNode {
  return (
    <div
      id={cursorId}
      role="gridcell"
      aria-colindex={index + 1}
      aria-selected={selected}
      className={classes(
        "absolute inset-y-0 border-r px-2.5",
        cell !== false && "truncate",
        cell !== false && column.type === "number" && "text-right tabular-nums",
        shaded ? "bg-selected" : column.added && "bg-accent-faint",
        cursorId && "-outline-offset-2 outline-accent group-focus-within/grid:outline-2",
      )}
      style={{ left, width }}
    >
      {cell === false || cell === undefined ? children : <CellText cell={cell} />}
    </div>
  );
});
