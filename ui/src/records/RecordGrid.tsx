import { type ClipboardEvent, type KeyboardEvent, type ReactNode, useMemo, useRef, useState } from "react";
import { call } from "@/api/commands";
import type { RecordTable, RowId, RowWindow } from "@/api/types";
import { chordOf } from "@/lib/shortcuts";
import { columnsOf } from "@/table/columns";
import { Grid, type Selection } from "@/table/grid/Grid";
import type { Shown } from "@/table/menus";
import { useRowsAt } from "@/table/rows";
import { useGridMenus } from "@/table/useGridMenus";
import { CellEditor } from "./CellEditor";
import { fill, paste, setCell, setDeleted } from "./edits";
import { fieldMenu, recordMenu } from "./menus";
import { RecordPanel } from "./RecordPanel";

/** The engine cuts a cell of the grid at this length. */
const CUT_AT = 500;

type Props = {
  table: RecordTable;
  /** Deleted records can be read and restored, and no more. */
  deleted: boolean;
  shown: Shown;
  whole: RowWindow;
  position: number;
  onPosition: (position: number) => void;
};

type Draft = { row: RowId; column: string; text: string };

export function RecordGrid({ table, deleted, shown, whole, position, onPosition }: Props): ReactNode {
  const { source, rows } = shown;
  const container = useRef<HTMLDivElement>(null);
  const [selection, setSelection] = useState<Selection>({ top: 0, bottom: 0, left: 0, right: 0, column: 0 });
  const [draft, setDraft] = useState<Draft | null>(null);
  const [isOpen, setOpen] = useState(false);
  const columns = useMemo(() => columnsOf(whole.columns, ""), [whole.columns]);
  const row = useRowsAt(source, [position])(position);
  const block = { table, source, selection, columns };

  const focusGrid = (): void => container.current?.querySelector<HTMLElement>("[role=grid]")?.focus();
  const open = (): void => setOpen(true);
  const close = (): void => {
    setOpen(false);
    focusGrid();
  };
  const edit = async (typed?: string): Promise<void> => {
    const column = columns[selection.column];
    if (!row || !column) return;
    let text = typed ?? (row.cells[column.cell] || "");
    if (text.length >= CUT_AT)
      text = (await call("record_detail", { table: table.name, row: row.id })).cells[column.cell] ?? "";
    setDraft({ row: row.id, column: column.name, text });
  };
  const menus = useGridMenus(shown, focusGrid, {
    ofColumn: (column) => [fieldMenu(table, column)],
    ofCells: () => recordMenu(shown, block, deleted, { open, edit }),
  });

  const isForGrid = (event: KeyboardEvent | ClipboardEvent): boolean =>
    !event.defaultPrevented && document.activeElement?.role === "grid";
  const onKeyDown = (event: KeyboardEvent): void => {
    const takesWholeRows = selection.left === 0 && selection.right === columns.length - 1;
    const clear = (): Promise<void> => (takesWholeRows ? setDeleted(block, true) : fill(block, [[""]]));
    const isTyping = [...event.key].length === 1 && !event.metaKey && event.ctrlKey === event.altKey;
    const edits: Record<string, () => unknown> = { Delete: clear, Backspace: clear };
    const editing = isTyping ? () => edit(event.key) : edits[chordOf(event)];
    const action = event.key === " " ? open : !deleted && editing;
    if (!action || !isForGrid(event)) return;
    event.preventDefault();
    action();
  };
  const onPaste = (event: ClipboardEvent): void => {
    if (!deleted && isForGrid(event)) paste(block, rows, event.clipboardData.getData("text/plain"));
  };

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it takes what the grid within it has left.
    <div ref={container} className="flex min-h-0 flex-1" onKeyDown={onKeyDown} onPaste={onPaste}>
      <Grid
        label={`Records of ${table.name}`}
        source={source}
        rowCount={rows}
        columns={columns}
        sample={whole.rows}
        position={position}
        onPosition={onPosition}
        onSelection={setSelection}
        onOpen={open}
        onEdit={deleted ? undefined : () => edit()}
        editor={(leave) =>
          draft && (
            <CellEditor
              label={`Edit ${draft.column}`}
              initial={draft.text}
              onLeave={leave}
              onDone={(text) => {
                setDraft(null);
                if (text !== null) setCell(table, draft.row, draft.column, text);
              }}
            />
          )
        }
        onEscape={isOpen ? close : undefined}
        {...menus.openers}
      />
      {isOpen && <RecordPanel table={table} row={row?.id} deleted={deleted} columns={columns} onClose={close} />}
      {menus.popups}
    </div>
  );
}
