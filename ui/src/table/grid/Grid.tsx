import {
  type KeyboardEvent,
  type MouseEvent,
  type ReactNode,
  useEffect,
  useEffectEvent,
  useId,
  useLayoutEffect,
  useRef,
  useState,
} from "react";
import type { ColumnProfile, Position, RowView } from "@/api/types";
import { count } from "@/lib/format";
import { chordOf, isWithin } from "@/lib/shortcuts";
import type { Column } from "../columns";
import { copyCells } from "../copy";
import { type RowSource, type Span, useRowsAt } from "../rows";
import { blockBetween, type Cell, covers, moved, within } from "./cursor";
import { GridHeader } from "./GridHeader";
import { GridRow } from "./GridRow";
import { ROW_HEIGHT } from "./scroll";
import { useColumnScroll } from "./useColumnScroll";
import { useRowScroll } from "./useRowScroll";

const RESIZE_STEP = 24;

export type Ticks = { has: (row: RowView) => boolean; toggle: (row: RowView | undefined) => void };

/** The selected rows and columns, and the place among all columns of the cursor's. */
export type Selection = Span & { left: number; right: number; column: number };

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
  onSelection?: (selection: Selection) => void;
  onOpen?: () => void;
  onFix?: () => void;
  /** Given, Enter, F2 and a double click edit the cell, and only the gutter's button opens the row. */
  onEdit?: () => void;
  /** Drawn over the cursor's cell. `leave` takes the focus back, and moves the cursor as that key would. */
  editor?: (leave: (key: string | null) => void) => ReactNode;
  onEscape?: () => void;
  onColumnMenu?: (column: Column, at: Position) => void;
  onCellMenu?: (at: Position) => void;
};

function beneath(element: Element | null | undefined): Position {
  const { left, bottom } = element?.getBoundingClientRect() ?? new DOMRect();
  return { x: left, y: bottom };
}

/** A spreadsheet that draws, and fetches, only what is in view. It handles its rows' events, so that they need not. */
export function Grid(props: Props): ReactNode {
  const { label, source, rowCount, columns, sample, profiles, ticks, position, onOpen, onColumnMenu, onCellMenu } =
    props;
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const gutter = 16 + 8 * count(rowCount).length + (ticks ? 18 : 0) + (onOpen ? 18 : 0);
  const vertical = useRowScroll(scroller, rowCount, ROW_HEIGHT * (profiles ? 2 : 1));
  const horizontal = useColumnScroll(scroller, { columns, sample, gutter, room: vertical.width });
  const rowAt = useRowsAt(source, [...vertical.positions, ...vertical.ahead]);

  const [column, setColumn] = useState(0);
  const [anchor, setAnchor] = useState<Cell | null>(null);
  const last = { row: rowCount - 1, column: columns.length - 1 };
  const cursor = within({ row: position, column }, last);
  const block = blockBetween(cursor, within(anchor ?? cursor, last));
  const { top, bottom, left, right } = block;

  const showRow = useEffectEvent(vertical.show);
  useEffect(() => showRow(position), [position]);
  const tell = useEffectEvent((selection: Selection) => props.onSelection?.(selection));
  // Told before the next key arrives, which may be typed into the cell.
  useLayoutEffect(
    () => tell({ top, bottom, left, right, column: cursor.column }),
    [top, bottom, left, right, cursor.column],
  );

  const moveTo = (cell: Cell, from: Cell | null): void => {
    setAnchor(from);
    setColumn(cell.column);
    props.onPosition(cell.row);
  };
  const openColumnMenu = (index: number): void => {
    const header = scroller.current?.querySelector(`[role=columnheader][aria-colindex="${index + 1}"] button`);
    if (columns[index]) onColumnMenu?.(columns[index], beneath(header));
  };
  const openCellMenu = onCellMenu && (() => onCellMenu(beneath(document.getElementById(id))));
  const actions: Record<string, (() => void) | undefined> = {
    Enter: props.onEdit ?? onOpen,
    F2: props.onEdit ?? props.onFix,
    Escape: props.onEscape,
    " ": ticks && (() => ticks.toggle(rowAt(cursor.row))),
    "Mod+C": () => copyCells(source, block, columns.slice(left, right + 1)),
    "Mod+A": () => moveTo({ row: 0, column: 0 }, last),
    "Alt+ArrowLeft": () => horizontal.resize(cursor.column, -RESIZE_STEP),
    "Alt+ArrowRight": () => horizontal.resize(cursor.column, RESIZE_STEP),
    "Alt+ArrowDown": onColumnMenu && (() => openColumnMenu(cursor.column)),
    "Shift+F10": openCellMenu,
    ContextMenu: openCellMenu,
  };
  const go = (target: Cell, from: Cell | null): void => {
    moveTo(target, from);
    vertical.show(target.row);
    if (target.column !== cursor.column) horizontal.show(target.column);
  };
  const editor = props.editor?.((key) => {
    scroller.current?.focus();
    go(moved(cursor, key ?? "", false, last, 0) ?? cursor, null);
  });
  const onKeyDown = (event: KeyboardEvent): void => {
    const action = actions[chordOf(event)];
    const target = moved(cursor, event.key, event.ctrlKey || event.metaKey, last, vertical.pageRows);
    if (action) action();
    else if (target) go(target, event.shiftKey ? (anchor ?? cursor) : null);
    else return;
    event.preventDefault();
  };

  /** In the gutter, the column is the cursor's own. */
  const cellUnder = ({ target }: MouseEvent): Cell => {
    const [row, cell] = ["[aria-rowindex]", "[aria-colindex]"].map((css) => (target as Element).closest(css));
    return {
      row: row ? Number(row.ariaRowIndex) - 2 : cursor.row,
      column: cell ? Number(cell.ariaColIndex) - 1 : cursor.column,
    };
  };
  const point = (event: MouseEvent, extend: boolean): void => {
    const [cell, from] = [cellUnder(event), extend ? (anchor ?? cursor) : null];
    if (event.button === 2 && covers(block, cell)) return;
    const takesWholeRows = isWithin(event.target, "[role=rowheader]") && !isWithin(event.target, "input, button");
    if (takesWholeRows) moveTo({ ...cell, column: 0 }, { row: (from ?? cell).row, column: last.column });
    else moveTo(cell, from);
  };
  const onClick = (event: MouseEvent): void => {
    if (isWithin(event.target, "input")) ticks?.toggle(rowAt(cellUnder(event).row));
    else if (isWithin(event.target, "button")) onOpen?.();
  };

  return (
    <div
      ref={scroller}
      role="grid"
      aria-label={label}
      aria-rowcount={rowCount + 1}
      aria-colcount={columns.length}
      aria-activedescendant={
        vertical.positions.includes(cursor.row) && horizontal.shows(cursor.column) ? id : undefined
      }
      aria-multiselectable
      aria-readonly={!props.onEdit}
      tabIndex={0}
      className="group/grid isolate min-h-0 min-w-0 flex-1 overflow-auto outline-none"
      onKeyDown={onKeyDown}
    >
      <div className="min-w-full" style={{ width: horizontal.width }}>
        <GridHeader
          placed={horizontal.placed}
          gutter={gutter}
          view={source.view}
          profiles={profiles}
          onResize={horizontal.resize}
          onMenu={onColumnMenu && openColumnMenu}
        />
        <div className="relative overflow-clip" style={{ height: vertical.height }}>
          <div
            role="rowgroup"
            className="relative"
            style={{ top: vertical.top }}
            onClick={onClick}
            onDoubleClick={(event) => !isWithin(event.target, "input, button") && actions.Enter?.()}
            onMouseDown={(event) => point(event, event.shiftKey)}
            onMouseMove={(event) => event.buttons === 1 && event.currentTarget.closest(":focus") && point(event, true)}
            onContextMenu={(event) => {
              event.preventDefault();
              onCellMenu?.({ x: event.clientX, y: event.clientY });
            }}
          >
            {vertical.positions.map((at) => {
              const [row, isSelected] = [rowAt(at), at >= top && at <= bottom];
              return (
                <GridRow
                  key={vertical.slotOf(at)}
                  position={at}
                  row={row}
                  placed={horizontal.placed}
                  gutter={gutter}
                  ticked={row && ticks?.has(row)}
                  opens={onOpen !== undefined}
                  selectedFrom={isSelected ? left : -1}
                  selectedTo={isSelected ? right : -1}
                  shaded={isSelected && top === bottom && left === right}
                  cursorColumn={at === cursor.row ? cursor.column : -1}
                  cursorId={id}
                />
              );
            })}
          </div>
          {editor && (
            // biome-ignore lint/a11y/noStaticElementInteractions: it only keeps the editor's keys from the grid.
            <div
              className="absolute"
              style={{ ...horizontal.boxOf(cursor.column), top: vertical.topOf(cursor.row), height: ROW_HEIGHT }}
              onKeyDown={(event) => event.stopPropagation()}
            >
              {editor}
            </div>
          )}
        </div>
      </div>
    </div>
  );
}
