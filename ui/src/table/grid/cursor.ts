import { clamp } from "@/lib/numbers";

export type Cell = { row: number; column: number };

/** A rectangle of cells, with both ends included. */
export type Block = { top: number; bottom: number; left: number; right: number };

export function blockBetween(a: Cell, b: Cell): Block {
  return {
    top: Math.min(a.row, b.row),
    bottom: Math.max(a.row, b.row),
    left: Math.min(a.column, b.column),
    right: Math.max(a.column, b.column),
  };
}

export function covers({ top, bottom, left, right }: Block, { row, column }: Cell): boolean {
  return row >= top && row <= bottom && column >= left && column <= right;
}

export function within(cell: Cell, last: Cell): Cell {
  return { row: clamp(cell.row, 0, last.row), column: clamp(cell.column, 0, last.column) };
}

/** Where a key takes the cursor, as in a spreadsheet; `far` is Ctrl or Cmd. Null for a key that moves nothing. */
export function moved(from: Cell, key: string, far: boolean, last: Cell, pageRows: number): Cell | null {
  const step = far ? Infinity : 1;
  const toEnd = far ? Infinity : 0;
  const moves: Record<string, [rows: number, columns: number]> = {
    ArrowUp: [-step, 0],
    ArrowDown: [step, 0],
    ArrowLeft: [0, -step],
    ArrowRight: [0, step],
    PageUp: [-pageRows, 0],
    PageDown: [pageRows, 0],
    Home: [-toEnd, -Infinity],
    End: [toEnd, Infinity],
  };
  const move = moves[key];
  return move ? within({ row: from.row + move[0], column: from.column + move[1] }, last) : null;
}
