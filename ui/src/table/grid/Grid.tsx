import { type KeyboardEvent, type ReactNode, useEffect, useEffectEvent, useId, useRef, useState } from "react";
import type { ColumnProfile, RowView } from "@/api/types";
import { count } from "@/lib/format";
import { chordOf } from "@/lib/shortcuts";
import type { Column } from "../columns";
import { copyCells } from "../copy";
import { type RowSource, useRowsAt } from "../rows";
import { blockBetween, type Cell, moved, within } from "./cursor";
import { GridHeader } from "./GridHeader";
import { GridRow, type Ticks } from "./GridRow";
import { ROW_HEIGHT } from "./scroll";
import { useColumnScroll } from "./useColumnScroll";
import { useRowScroll } from "./useRowScroll";

const RESIZE_STEP = 24;

type Props = {
  label: string;
  source: RowSource;
  rowCount: number;
  columns: Column[];
  /** Rows to size the columns by. */
  sample: RowView[];
  /** By cell. Given, even empty, it adds a line to the header. */
  profiles?: ColumnProfile[];
  ticks?: Ticks;
  /** The position of the cursor's row. */
  position: number;
  onPosition: (position: number) => void;
  onOpen?: () => void;
  onEscape?: () => void;
};

/** A read-only spreadsheet that draws, and fetches, only what is in view. */
export function Grid({
  label,
  source,
  rowCount,
  columns,
  sample,
  profiles,
  ticks,
  position,
  onPosition,
  onOpen,
  onEscape,
}: Props): ReactNode {
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const gutter = 16 + 8 * count(rowCount).length + (ticks || onOpen ? 18 : 0);
  const vertical = useRowScroll(scroller, rowCount, ROW_HEIGHT * (profiles ? 2 : 1));
  const horizontal = useColumnScroll(scroller, { columns, sample, gutter, room: vertical.width });
  const rowAt = useRowsAt(source, vertical.positions);

  const [column, setColumn] = useState(0);
  const [anchor, setAnchor] = useState<Cell | null>(null);
  const last = { row: rowCount - 1, column: columns.length - 1 };
  const cursor = within({ row: position, column }, last);
  const block = blockBetween(cursor, within(anchor ?? cursor, last));

  const showRow = useEffectEvent(vertical.show);
  useEffect(() => showRow(position), [position]);

  const moveTo = (cell: Cell, extend: boolean): void => {
    setAnchor(extend ? (anchor ?? cursor) : null);
    setColumn(cell.column);
    onPosition(cell.row);
  };
  const actions: Record<string, (() => void) | undefined> = {
    Enter: onOpen,
    Escape: onEscape,
    " ": ticks && (() => ticks.toggle(rowAt(cursor.row))),
    "Mod+C": () => copyCells(source, block.top, block.bottom, columns.slice(block.left, block.right + 1)),
    "Mod+A": () => {
      moveTo({ row: 0, column: 0 }, false);
      setAnchor(last);
    },
    "Alt+ArrowLeft": () => horizontal.resize(cursor.column, -RESIZE_STEP),
    "Alt+ArrowRight": () => horizontal.resize(cursor.column, RESIZE_STEP),
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const action = actions[chordOf(event)];
    const target = moved(cursor, event.key, event.ctrlKey || event.metaKey, last, vertical.pageRows);
    if (action) action();
    else if (target) {
      moveTo(target, event.shiftKey);
      vertical.show(target.row);
      if (target.column !== cursor.column) horizontal.show(target.column);
    } else return;
    event.preventDefault();
  };

  return (
    <div
      ref={scroller}
      role="grid"
      aria-label={label}
      aria-rowcount={rowCount + 1}
      aria-colcount={columns.length}
      aria-activedescendant={id}
      aria-multiselectable
      aria-readonly
      tabIndex={0}
      className="group/grid isolate min-h-0 min-w-0 flex-1 overflow-auto outline-none"
      onKeyDown={onKeyDown}
    >
      <div className="min-w-full" style={{ width: horizontal.width }}>
        <GridHeader placed={horizontal.placed} gutter={gutter} profiles={profiles} onResize={horizontal.resize} />
        <div role="rowgroup" className="relative overflow-clip" style={{ height: vertical.height }}>
          {vertical.positions.map((at) => (
            <GridRow
              key={at}
              position={at}
              top={vertical.topOf(at)}
              row={rowAt(at)}
              placed={horizontal.placed}
              gutter={gutter}
              ticks={ticks}
              selection={at >= block.top && at <= block.bottom ? block : null}
              cursor={at === cursor.row ? { id, column: cursor.column } : null}
              onPoint={(pointed, extend) => moveTo({ row: at, column: pointed ?? cursor.column }, extend)}
              onOpen={onOpen}
            />
          ))}
        </div>
      </div>
    </div>
  );
}
