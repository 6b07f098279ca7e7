import type { ColumnInfo, NodeId, RowView } from "@/api/types";
import { clamp, sum } from "@/lib/numbers";

/** `cell` is the column's place in a row's cells; `added` marks one that the node put beside its input's. */
export type Column = ColumnInfo & { cell: number; added: boolean };

export function columnsOf(infos: ColumnInfo[], node: NodeId): Column[] {
  const inherits = infos.some(({ origin }) => origin !== node);
  return infos.map((info, cell) => ({ ...info, cell, added: inherits && info.origin === node }));
}

/** The node whose answer a cell in the column at `index` opens to: its own or, for one of the source's, the last. */
export function answererOf(columns: Column[], index: number): NodeId {
  const own = columns[index]?.origin;
  return (own === columns[0]?.origin ? columns.at(-1)?.origin : own) ?? "";
}

const CHARACTER = 7.4;
const PADDING = 24;
const [NARROWEST, COMFORTABLE, WIDEST] = [80, 150, 520];

function naturalWidth(column: Column, sample: RowView[]): number {
  const longest = Math.max(column.name.length + 5, ...sample.map((row) => (row.cells[column.cell] || "").length));
  // An added column may be empty now, and should not jump when its answers arrive.
  return clamp(
    longest * CHARACTER + PADDING,
    column.added && column.type !== "number" ? COMFORTABLE : NARROWEST,
    WIDEST,
  );
}

/** Widths that suit the sample and fill `room`: long text gives way first, and added columns gain most. */
export function fitWidths(columns: Column[], sample: RowView[], room: number): number[] {
  const natural = columns.map((column) => naturalWidth(column, sample));
  const spare = room - sum(natural);
  const weights =
    spare < 0
      ? natural.map((width) => Math.max(0, width - COMFORTABLE))
      : columns.map(({ added, type }) => (type === "number" ? 0.4 : added ? 3 : 1));
  const share = Math.max(-1, spare / Math.max(1, sum(weights)));
  return natural.map((width, index) => Math.floor(width + share * (weights[index] ?? 0)));
}
