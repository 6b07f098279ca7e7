import type { JsonValue } from "@/api/types";
import { asList, type JsonObject } from "@/lib/json";
import { unique } from "@/lib/names";
import { range } from "@/lib/numbers";
import { entriesOf, objectOf } from "../named";

/** Typed rows as a rectangle whose first line is the header. Cells that nobody edits keep their JSON type. */
export type Sheet = JsonValue[][];

export function toSheet(value: JsonValue | undefined): Sheet {
  const rows = asList(value).map((row) => new Map(entriesOf(row)));
  const names = [...new Set(rows.flatMap((row) => [...row.keys()]))];
  if (names.length === 0) return [[""], [""]];
  return [names, ...rows.map((row) => names.map((name) => row.get(name) ?? null))];
}

/** Columns get a name if they have none, and a different one if theirs is taken, so that no cell is lost. */
export function toRows([header = [], ...lines]: Sheet): JsonObject[] {
  const names: string[] = [];
  for (const typed of header) names.push(unique(String(typed).trim() || `column${names.length + 1}`, names));
  return lines.map((line) => objectOf(names.map((name, column) => [name, line[column] ?? null])));
}

/** Writes `block` with its corner at a cell, growing the sheet to hold it. */
export function write(sheet: Sheet, line: number, column: number, block: string[][]): Sheet {
  const height = Math.max(sheet.length, line + block.length);
  const width = block.reduce((widest, cells) => Math.max(widest, column + cells.length), sheet[0]?.length ?? 0);
  return range(0, height).map((y) =>
    range(0, width).map((x) => {
      const old = sheet[y]?.[x];
      return block[y - line]?.[x - column] ?? (old === undefined ? "" : old);
    }),
  );
}

export function withoutColumn(sheet: Sheet, column: number): Sheet {
  return sheet.map((line) => line.toSpliced(column, 1));
}
