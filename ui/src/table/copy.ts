import { call } from "@/api/commands";
import { notify } from "@/components/toasts";
import { count, plural } from "@/lib/format";
import { toTsv } from "@/lib/tsv";
import type { Column } from "./columns";
import { PAGE_SIZE, type RowSource } from "./rows";

const MOST_ROWS = 20_000;
/** `read_rows` cuts a cell at this length. */
const CUT_AT = 500;

async function readWhole(
  { table, filter, search }: RowSource,
  first: number,
  last: number,
  columns: Column[],
): Promise<string[][]> {
  const lines: string[][] = [];
  for (let offset = first; offset <= last; offset += PAGE_SIZE) {
    const limit = Math.min(PAGE_SIZE, last + 1 - offset);
    const page = await call("read_rows", { table, query: { filter, search, offset, limit } });
    for (const row of page?.rows ?? []) {
      const isCut = columns.some(({ cell }) => (row.cells[cell] || "").length >= CUT_AT);
      const { cells } = isCut ? await call("inspect_row", { table, index: row.index }) : row;
      lines.push(columns.map(({ cell }) => cells[cell] || ""));
    }
  }
  return lines;
}

/** Puts whole cells on the clipboard, in the form that a spreadsheet pastes. */
export async function copyCells(source: RowSource, first: number, last: number, columns: Column[]): Promise<void> {
  const rows = last - first + 1;
  if (rows > MOST_ROWS) {
    throw new Error(`At most ${count(MOST_ROWS)} rows can be copied at once. Use Save as… for the whole table.`);
  }
  // WebKit allows the write only during the key press, so it is handed a promise of the text.
  const text = readWhole(source, first, last, columns).then(
    (lines) => new Blob([toTsv(lines)], { type: "text/plain" }),
  );
  await navigator.clipboard.write([new ClipboardItem({ "text/plain": text })]);
  const cells = rows * columns.length;
  if (cells > 1) notify({ tone: "good", title: `Copied ${plural(cells, "cell")}` });
}
