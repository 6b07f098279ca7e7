import { Maximize2 } from "lucide-react";
import type { MouseEvent, ReactNode } from "react";
import type { RowView } from "@/api/types";
import { classes } from "@/lib/classes";
import { count } from "@/lib/format";
import { sum } from "@/lib/numbers";
import { NoAnswer } from "../CellText";
import type { Block } from "./cursor";
import { GridCell } from "./GridCell";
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
  const point = ({ target }: MouseEvent, extend: boolean): void => {
    const column = (target as Element).closest("[aria-colindex]")?.ariaColIndex;
    onPoint(column ? Number(column) - 1 : null, extend);
  };

  return (
    <div
      role="row"
      aria-rowindex={position + 2}
      className="group/row absolute inset-x-0 border-b leading-7.75"
      style={{ top, height: ROW_HEIGHT }}
      onDoubleClick={onOpen}
      onMouseDown={(event) => point(event, event.shiftKey)}
      onMouseMove={(event) => event.buttons === 1 && event.currentTarget.closest(":focus") && point(event, true)}
    >
      <div
        role="rowheader"
        className={classes(
          "sticky left-0 z-10 flex h-full items-center border-r px-2 tabular-nums",
          cursor ? "bg-selected" : "bg-surface",
          row?.status === "failed" ? "text-bad" : "text-muted",
        )}
        style={{ width: gutter }}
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
        const selected = selection !== null && index >= selection.left && index <= selection.right;
        return (
          <GridCell
            key={index}
            column={column}
            index={index}
            left={left}
            width={width}
            cell={row?.cells[column.cell]}
            selected={selected}
            shaded={selected || (cursor !== null && isSingleCell)}
            cursorId={cursor?.column === index ? cursor.id : undefined}
          >
            {row && index === unanswered[0]?.index && (
              <div
                className="relative z-1 truncate pr-5"
                style={{ width: sum(unanswered.map((empty) => empty.width)) }}
              >
                <NoAnswer row={row} />
              </div>
            )}
          </GridCell>
        );
      })}
    </div>
  );
}
