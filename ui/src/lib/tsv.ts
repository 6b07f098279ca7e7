/** The tab-separated text that spreadsheets put on the clipboard and take from it. */

// Spreadsheets quote a cell only when they must, so quotes that do not enclose the whole cell are plain text.
const CELL = /(?:"((?:[^"]|"")*)"|([^\t\r\n]*))(\t|\r\n|\r|\n|$)/y;

export function parseTsv(text: string): string[][] {
  const rows: string[][] = [];
  let row: string[] = [];
  CELL.lastIndex = 0;
  while (CELL.lastIndex < text.length || row.length > 0) {
    const [, quoted, bare = "", end] = CELL.exec(text) ?? [];
    row.push(quoted?.replaceAll('""', '"') ?? bare);
    if (end !== "\t") {
      rows.push(row);
      row = [];
    }
  }
  return rows;
}

export function toTsv(rows: string[][]): string {
  const quote = (cell: string): string => (/^"|[\t\r\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);
  return rows.map((row) => row.map(quote).join("\t")).join("\n");
}
