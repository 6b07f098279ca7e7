import { Maximize2 } from "lucide-react";
import { memo, type ReactNode } from "react";
import type { RowView } from "@/api/types";
import { classes } from "@/lib/classes";
import { count } from "@/lib/format";
import { sum } from "@/lib/numbers";
import { CellText, NoAnswer } from "../CellText";
import { ROW_HEIGHT } from "./scroll";
import type { PlacedColumn } from "./useColumnScroll";

/** Plain values only, so that scrolling renders just the rows that come into view. -1 is no column. */
type Props = {
  position: number;
  /** Undefined while it is being fetched. */
  row: RowView | undefined;
  placed: PlacedColumn[];
  gutter: number;
  /** Undefined for a row that has no box to tick. */
  ticked: boolean | undefined;
  opens: boolean;
  selectedFrom: number;
  selectedTo: number;
  shaded: boolean;
  cursorColumn: number;
  cursorId: string;
};

const OPEN_ICON = <Maximize2 className="size-3" />;

/** The first stretch of neighbours that all pass. */
function firstRun<T>(items: T[], passes: (item: T) => boolean): T[] {
  const start = items.findIndex(passes);
  const end = items.findIndex((item, index) => index > start && !passes(item));
  return start < 0 ? [] : items.slice(start, end < 0 ? undefined : end);
}

export const GridRow = memo(function GridRow(props: Props): ReactNode {
  const { position, row, placed, gutter, ticked, opens, selectedFrom, selectedTo, shaded, cursorColumn } = props;
  // The reason for a missing answer is given once, across the cells that lack one.
  const unanswered = firstRun(placed, ({ column }) => row?.cells[column.cell] === false);

  const cell = ({ column, index, left, width }: PlacedColumn, order: number): ReactNode => {
    const value = row?.cells[column.cell];
    const selected = index >= selectedFrom && index <= selectedTo;
    return (
      <div
        key={index}
        id={index === cursorColumn ? props.cursorId : undefined}
        role="gridcell"
        aria-colindex={index + 1}
        aria-selected={selected}
        className={classes(
          "shrink-0 border-r px-2.5",
          value !== false && "truncate",
          value !== false && column.type === "number" && "text-right tabular-nums",
          selected || shaded ? "bg-selected" : column.added && "bg-accent-faint",
          index === cursorColumn && "-outline-offset-2 outline-accent group-focus-within/grid:outline-2",
        )}
        style={{ width, marginLeft: order === 0 ? left - gutter : 0 }}
      >
        {value !== undefined && value !== false && <CellText brief cell={value} mark={row?.marks[column.cell]} />}
        {row && index === unanswered[0]?.index && (
          <div className="relative truncate pr-5" style={{ width: sum(unanswered.map((empty) => empty.width)) }}>
            <NoAnswer row={row} />
          </div>
        )}
      </div>
    );
  };

  return (
    <div
      role="row"
      aria-rowindex={position + 2}
      className="group/row flex border-b leading-7.75"
      style={{ height: ROW_HEIGHT }}
    >
      <div
        role="rowheader"
        className={classes(
          "sticky left-0 z-10 flex shrink-0 items-center gap-1 border-r px-2 tabular-nums",
          selectedFrom >= 0 ? "bg-selected" : "bg-surface",
          row?.status === "failed" ? "text-bad" : "text-muted",
        )}
        style={{ width: gutter }}
      >
        {row && ticked !== undefined && (
          <input type="checkbox" aria-label={`Test row ${row.index + 1}`} tabIndex={-1} checked={ticked} readOnly />
        )}
        {row && opens && (
          <button
            type="button"
            aria-label={`Open row ${row.index + 1}`}
            tabIndex={-1}
            className="-mx-1 p-1 text-transparent group-hover/row:text-muted hover:text-ink"
          >
            {OPEN_ICON}
          </button>
        )}
        <span className="ml-auto">{count((row?.index ?? position) + 1)}</span>
      </div>
      {placed.map(cell)}
    </div>
  );
});
