import { Maximize2 } from "lucide-react";
import type { MouseEvent, ReactNode } from "react";
import type { RowView } from "@/api/types";
import { classes } from "@/lib/classes";
import { count } from "@/lib/format";
import { sum } from "@/lib/numbers";
import { CellText, NoAnswer } from "../CellText";
import type { Block } from "./cursor";
import { ROW_HEIGHT } from "./scroll";
import type { PlacedColumn } from "./useColumnScroll";

export type Ticks = { has: (row: RowView) => boolean; toggle: (row: RowView | undefined) => void };

type Props = {
  position: number;
  top: number;
  /** Undefined while it is being fetched. */
  row: RowView | undefined;
  placed: PlacedColumn[];
  gutter: number;
  ticks: Ticks | undefined;
  /** Each is null unless it touches this row. */
  selection: Block | null;
  cursor: { id: string; column: number } | null;
  onPoint: (column: number | null, extend: boolean) => void;
  onOpen: (() => void) | undefined;
};

/** The first stretch of neighbours that all pass. */
function firstRun<T>(items: T[], passes: (item: T) => boolean): T[] {
  const start = items.findIndex(passes);
  const end = items.findIndex((item, index) => index > start && !passes(item));
  return start < 0 ? [] : items.slice(start, end < 0 ? undefined : end);
}

export function GridRow({
  position,
  top,
  row,
  placed,
  gutter,
  ticks,
  selection,
  cursor,
  onPoint,
  onOpen,
}: Props): ReactNode {
  // The reason for a missing answer is given once, across the cells that lack one.
  const unanswered = firstRun(placed, ({ column }) => row?.cells[column.cell] === false);
  const isSingleCell = selection?.top === selection?.bottom && selection?.left === selection?.right;
  const point = (event: MouseEvent, column: number | null): void => onPoint(column, event.shiftKey);

  return (
    <div
      role="row"
      aria-rowindex={position + 2}
      className="group/row absolute inset-x-0 border-b leading-7.75"
      style={{ top, height: ROW_HEIGHT }}
      onDoubleClick={onOpen}
    >
      <div
        role="rowheader"
        className={classes(
          "sticky left-0 z-10 flex h-full items-center border-r px-2 tabular-nums",
          cursor ? "bg-selected" : "bg-surface",
          row?.status === "failed" ? "text-bad" : "text-muted",
        )}
        style={{ width: gutter }}
        onMouseDown={(event) => point(event, null)}
      >
        {row && ticks && (
          <input
            type="checkbox"
            aria-label={`Test row ${row.index + 1}`}
            tabIndex={-1}
            checked={ticks.has(row)}
            onChange={() => ticks.toggle(row)}
          />
        )}
        {row && onOpen && (
          <button
            type="button"
            aria-label={`Open row ${row.index + 1}`}
            tabIndex={-1}
            className="-ml-1 p-0.5 opacity-0 group-hover/row:opacity-100 hover:text-ink"
            onClick={onOpen}
          >
            <Maximize2 className="size-3" />
          </button>
        )}
        <span className="ml-auto">{row && count(row.index + 1)}</span>
      </div>
      {placed.map(({ column, index, left, width }) => {
        const cell = row?.cells[column.cell];
        const selected = selection !== null && index >= selection.left && index <= selection.right;
        const hasCursor = cursor?.column === index;
        return (
          <div
            key={index}
            id={hasCursor ? cursor.id : undefined}
            role="gridcell"
            aria-colindex={index + 1}
            aria-selected={selected}
            className={classes(
              "absolute inset-y-0 border-r px-2.5",
              cell !== false && "truncate",
              cell !== false && column.type === "number" && "text-right tabular-nums",
              selected || (cursor && isSingleCell) ? "bg-selected" : column.added && "bg-accent-faint",
              hasCursor && "-outline-offset-2 outline-accent group-focus-within/grid:outline-2",
            )}
            style={{ left, width }}
            onMouseDown={(event) => point(event, index)}
            onMouseEnter={(event) =>
              event.buttons === 1 && event.currentTarget.closest(":focus") && onPoint(index, true)
            }
          >
            {cell !== undefined && cell !== false && <CellText cell={cell} />}
            {row && index === unanswered[0]?.index && (
              <div
                className="relative z-1 truncate"
                style={{ width: sum(unanswered.map((empty) => empty.width)) - 20 }}
              >
                <NoAnswer row={row} />
              </div>
            )}
          </div>
        );
      })}
    </div>
  );
}
