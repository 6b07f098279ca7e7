import { ArrowDown, ArrowUp, Copy, Funnel, FunnelX, Maximize2, Pencil, Play, X } from "lucide-react";
import { call } from "@/api/commands";
import type { ColumnType, View } from "@/api/types";
import type { MenuItem } from "@/components/Menu";
import { plural } from "@/lib/format";
import { chordLabel } from "@/lib/shortcuts";
import { runRows } from "@/run/RunDialog";
import type { Column } from "./columns";
import { copyCells } from "./copy";
import type { Selection } from "./grid/Grid";
import { offersFor } from "./offers";
import { isCurrent, type RowSource, type Span, spanQuery } from "./rows";
import { testOn, withTest } from "./view/view";

const ORDERS: Record<ColumnType, [ascending: string, descending: string]> = {
  text: ["A to Z", "Z to A"],
  json: ["A to Z", "Z to A"],
  number: ["smallest first", "largest first"],
  date: ["oldest first", "newest first"],
  boolean: ["no first", "yes first"],
};

/** The table that a menu is about. */
export type Shown = { source: RowSource; rows: number; setView: (view: View) => void };

function only(condition: unknown, item: MenuItem): MenuItem[] {
  return condition ? [item] : [];
}

export function columnMenu({ source, rows, setView }: Shown, column: Column, openFilter: () => void): MenuItem[][] {
  const [{ table, view }, { name }] = [source, column];
  const [ascending, descending] = ORDERS[column.type];
  const sort = (isDescending: boolean) => (): void =>
    setView({ ...view, sort: { column: name, descending: isDescending } });
  return [
    [
      { label: `Sort ${ascending}`, icon: ArrowUp, pick: sort(false) },
      { label: `Sort ${descending}`, icon: ArrowDown, pick: sort(true) },
      ...only(view.sort?.column === name, {
        label: "Remove the sort",
        icon: X,
        pick: () => setView({ ...view, sort: undefined }),
      }),
      { label: "Filter…", icon: Funnel, pick: openFilter },
      ...only(testOn(view, name), {
        label: "Remove the filter",
        icon: FunnelX,
        pick: () => setView(withTest(view, name, undefined)),
      }),
      {
        label: "Copy the column",
        icon: Copy,
        pick: () => copyCells(source, { top: 0, bottom: rows - 1 }, [column], true),
      },
    ],
    isCurrent(table) ? offersFor(table, name) : [],
  ];
}

export async function runSelected(source: RowSource, rows: Span): Promise<void> {
  runRows(source.table.node, await call("row_ids", { table: source.table, query: spanQuery(source, rows) }));
}

type CellActions = { open: () => void; fix: (() => void) | undefined };

export function cellMenu(
  shown: Shown,
  selection: Selection,
  columns: Column[],
  { open, fix }: CellActions,
): MenuItem[][] {
  return [
    [
      { label: "Open the row", icon: Maximize2, note: "Enter", pick: open },
      ...(fix ? [{ label: "Fix the answer", icon: Pencil, note: "F2", pick: fix }] : []),
      ...only(isCurrent(shown.source.table), {
        label: `Run ${plural(selection.bottom - selection.top + 1, "selected row")}…`,
        icon: Play,
        pick: () => runSelected(shown.source, selection),
      }),
    ],
    copyMenu(shown, selection, columns),
  ];
}

/** What can be done with the selected cells of any table. */
export function copyMenu({ source, setView }: Shown, selection: Selection, columns: Column[]): MenuItem[] {
  const { table, view } = source;
  const [selected, rows] = [columns.slice(selection.left, selection.right + 1), selection.bottom - selection.top + 1];
  const column = columns[selection.column]?.name ?? "";
  const keepAlike = async (): Promise<void> => {
    const cells = await call("read_cells", { table, query: spanQuery(source, selection), columns: [column] });
    const values = [...new Set(cells.flat().map((text) => (text.trim() ? text : "")))];
    setView(withTest(view, column, { type: "oneOf", values }));
  };
  return [
    { label: "Copy", icon: Copy, note: chordLabel("Mod+C"), pick: () => copyCells(source, selection, selected) },
    { label: "Copy with column names", icon: Copy, pick: () => copyCells(source, selection, selected, true) },
    { label: rows === 1 ? "Show only this value" : "Show only these values", icon: Funnel, pick: keepAlike },
  ];
}
