import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { call } from "@/api/commands";
import { query, refetch } from "@/api/queries";
import type { RecordTable, TableEdit, TableRef } from "@/api/types";
import { confirm } from "@/components/ConfirmDialog";
import { notify } from "@/components/toasts";
import { plural } from "@/lib/format";
import { askFor } from "./AskDialog";

const WATCH_MS = 2000;

/** Every table, deleted ones too. A run or the command line may change them at any time. */
export function useRecordTables(): UseQueryResult<RecordTable[]> {
  return useQuery({ ...query("record_tables"), staleTime: 0, refetchInterval: WATCH_MS });
}

export function gridOf({ name }: RecordTable, deleted = false): TableRef {
  return { workflow: null, node: name, port: deleted ? "#deletedRecords" : "#records" };
}

export function recordsChanged(): Promise<void> {
  return refetch("record_tables", "read_rows", "record_detail");
}

export async function editTable({ id }: RecordTable, edit: TableEdit): Promise<void> {
  await call("edit_record_table", { id, edit });
  await recordsChanged();
}

export function createTable(onMade: (id: number) => void): void {
  askFor({
    title: "New table of records",
    action: "Create",
    inputs: [
      { label: "Name", placeholder: "contacts", required: true },
      {
        label: "Key",
        value: "id",
        required: true,
        hint: "The column that tells one record from another, such as email.",
      },
    ],
    async submit(name, key) {
      const table = await call("create_record_table", { name, key });
      await recordsChanged();
      onMade(table.id);
    },
  });
}

export function renameTable(table: RecordTable): void {
  askFor({
    title: `Rename ${table.name}`,
    action: "Rename",
    inputs: [{ label: "Name", value: table.name, required: true, hint: "Workflows still find it by its old name." }],
    submit: (name) => editTable(table, { type: "rename", name }),
  });
}

export async function deleteTable(table: RecordTable): Promise<void> {
  await editTable(table, { type: "delete" });
  const action = { label: "Undo", run: () => editTable(table, { type: "restore" }) };
  notify({ tone: "good", title: `Deleted ${table.name}`, action });
}

export async function eraseTable({ id, name, records, deletedRecords }: RecordTable): Promise<void> {
  const body = `Its ${plural(records + deletedRecords, "record")} and their history go for good. The tables that past runs left stay with those runs.`;
  if (!(await confirm({ title: `Erase ${name}?`, body, action: "Erase" }))) return;
  await call("erase_record_table", { id });
  await recordsChanged();
}

export function addField(table: RecordTable): void {
  askFor({
    title: "Add a field",
    action: "Add",
    inputs: [{ label: "Name", required: true }],
    submit: (name) => editTable(table, { type: "addField", name }),
  });
}

export function renameColumn(table: RecordTable, column: string): void {
  askFor({
    title: `Rename ${column}`,
    action: "Rename",
    inputs: [{ label: "Name", value: column, required: true, hint: "Change it too in any workflow that names it." }],
    submit: (name) => editTable(table, { type: "renameColumn", column, name }),
  });
}

export async function deleteField(table: RecordTable, column: string): Promise<void> {
  const place = table.fields.findIndex(({ name, deleted }) => name === column && !deleted);
  await editTable(table, { type: "deleteField", column });
  const action = { label: "Undo", run: () => editTable(table, { type: "restoreField", place }) };
  notify({ tone: "good", title: `Deleted the field ${column}`, action });
}
