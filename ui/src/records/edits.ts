import { create } from "zustand";
import { call } from "@/api/commands";
import type { ActionId, RecordEdit, RecordTable, RecordTableId, RowId } from "@/api/types";
import { notify } from "@/components/toasts";
import { plural } from "@/lib/format";
import { parseTsv } from "@/lib/tsv";
import type { Column } from "@/table/columns";
import type { Selection } from "@/table/grid/Grid";
import { idsAt, type RowSource } from "@/table/rows";
import { askFor } from "./AskDialog";
import { recordsChanged } from "./tables";

/** The edits made since the window opened that are not undone, the latest last. */
export const useEdits = create<{ edits: { table: RecordTableId; edit: ActionId }[] }>(() => ({ edits: [] }));

/** Edits reach the engine one at a time, so none can overtake another. */
let queue: Promise<unknown> = Promise.resolve();

function inTurn<T>(work: () => Promise<T>): Promise<T> {
  const done = queue.then(work, work);
  queue = done;
  return done;
}

/** With a `title`, says that the edit is made, and offers to undo it. */
export function rememberEdit(table: RecordTableId, edit: ActionId | null, title?: string, lines?: string[]): void {
  if (edit !== null) useEdits.setState(({ edits }) => ({ edits: [...edits, { table, edit }] }));
  const action = edit === null ? undefined : { label: "Undo", run: () => undoEdit(edit) };
  if (title) notify({ tone: "good", title, lines, action });
}

export async function editRecords(table: RecordTable, edit: RecordEdit, title?: string): Promise<void> {
  rememberEdit(table.id, await inTurn(() => call("edit_records", { table: table.name, edit })), title);
  await recordsChanged();
}

export async function undoEdit(edit: ActionId): Promise<void> {
  useEdits.setState(({ edits }) => ({ edits: edits.filter((other) => other.edit !== edit) }));
  const { left } = await inTurn(() => call("undo_edit", { edit }));
  if (left > 0) notify({ tone: "warn", title: `Left ${plural(left, "change")} where the record was edited since` });
  await recordsChanged();
}

export function setCell(table: RecordTable, row: RowId, column: string, text: string): Promise<void> {
  return editRecords(table, { type: "set", rows: [row], columns: [column], cells: [[text]] });
}

export function addRecord(table: RecordTable, onAdded: () => void): void {
  askFor({
    title: "Add a record",
    action: "Add",
    inputs: [{ label: table.key, hint: "Its key. Left empty, it is the next number." }],
    submit: (key) => editRecords(table, { type: "add", key }).then(onAdded),
  });
}

/** Some cells of a table's grid. */
export type Block = { table: RecordTable; source: RowSource; selection: Selection; columns: Column[] };

export async function fill({ table, source, selection, columns }: Block, cells: string[][]): Promise<void> {
  const names = columns.slice(selection.left, selection.right + 1).map(({ name }) => name);
  await editRecords(table, { type: "set", rows: await idsAt(source, selection), columns: names, cells });
}

/** As in a spreadsheet: from the top left cell on, and repeated to fill a larger selection. */
export async function paste(block: Block, rowCount: number, text: string): Promise<void> {
  const [lines, { top, bottom, left, right }] = [parseTsv(text), block.selection];
  const width = lines.reduce((widest, line) => Math.max(widest, line.length), 0);
  const end = { bottom: Math.max(bottom, top + lines.length - 1), right: Math.max(right, left + width - 1) };
  if (end.bottom >= rowCount || end.right >= block.columns.length)
    throw new Error("The pasted cells go past the end of the table. To add records or fields, import a file.");
  const cells = lines.map((line) => Array.from({ length: width }, (_, place) => line[place] ?? ""));
  await fill({ ...block, selection: { ...block.selection, ...end } }, cells);
}

export async function setDeleted({ table, source, selection }: Block, deleted: boolean): Promise<void> {
  const rows = await idsAt(source, selection);
  const title = `${deleted ? "Deleted" : "Restored"} ${plural(rows.length, "record")}`;
  await editRecords(table, { type: deleted ? "delete" : "restore", rows }, title);
}

export async function setStatus({ table, source, selection }: Block): Promise<void> {
  const rows = await idsAt(source, selection);
  askFor({
    title: `Set the status of ${plural(rows.length, "record")}`,
    action: "Set",
    inputs: [{ label: "Status" }],
    submit: (status) => editRecords(table, { type: "set", rows, columns: ["status"], cells: [[status]] }),
  });
}

export async function changeTags({ table, source, selection }: Block): Promise<void> {
  const rows = await idsAt(source, selection);
  askFor({
    title: `Change the tags of ${plural(rows.length, "record")}`,
    action: "Change",
    inputs: [{ label: "Add tags", hint: "With commas between them." }, { label: "Remove tags" }],
    submit: (add, remove) => editRecords(table, { type: "tag", rows, add, remove }),
  });
}
