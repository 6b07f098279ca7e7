import { call } from "@/api/commands";
import { notify } from "@/components/toasts";
import { plural } from "@/lib/format";
import { toTsv } from "@/lib/tsv";
import type { Column } from "./columns";
import { type RowSource, type Span, spanQuery } from "./rows";

/** Puts whole cells on the clipboard, in the form that a spreadsheet pastes. */
export async function copyCells(source: RowSource, rows: Span, columns: Column[], withNames = false): Promise<void> {
  const names = columns.map(({ name }) => name);
  const lines = call("read_cells", { table: source.table, query: spanQuery(source, rows), columns: names });
  // WebKit allows the write only during the key press, so it is handed a promise of the text.
  const text = lines.then((cells) => new Blob([toTsv(withNames ? [names, ...cells] : cells)], { type: "text/plain" }));
  const [copied] = await Promise.all([lines, navigator.clipboard.write([new ClipboardItem({ "text/plain": text })])]);
  const cells = copied.length * columns.length;
  if (cells > 1) notify({ tone: "good", title: `Copied ${plural(cells, "cell")}` });
}
