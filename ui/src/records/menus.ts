import { ArchiveRestore, CircleDot, History, Pencil, Tags, Trash2 } from "lucide-react";
import type { RecordTable } from "@/api/types";
import type { MenuItem } from "@/components/Menu";
import { plural } from "@/lib/format";
import type { Column } from "@/table/columns";
import { copyMenu, type Shown } from "@/table/menus";
import { type Block, changeTags, setDeleted, setStatus } from "./edits";
import { deleteField, renameColumn } from "./tables";

export function fieldMenu(table: RecordTable, { name }: Column): MenuItem[] {
  const isField = table.fields.some((field) => field.name === name && !field.deleted);
  const rename = { label: "Rename…", icon: Pencil, pick: () => renameColumn(table, name) };
  if (isField) return [rename, { label: "Delete the field", icon: Trash2, pick: () => deleteField(table, name) }];
  return name === table.key ? [rename] : [];
}

type CellActions = { open: () => void; edit: () => void };

export function recordMenu(shown: Shown, block: Block, deleted: boolean, { open, edit }: CellActions): MenuItem[][] {
  const { selection, columns } = block;
  const records = plural(selection.bottom - selection.top + 1, "record");
  const opener = { label: "Open with its history", icon: History, note: "Space", pick: open };
  const copying = copyMenu(shown, selection, columns);
  if (deleted)
    return [
      [opener, { label: `Restore ${records}`, icon: ArchiveRestore, pick: () => setDeleted(block, false) }],
      copying,
    ];
  return [
    [
      opener,
      // The menu holds the focus until it has gone.
      { label: "Edit the cell", icon: Pencil, note: "Enter", pick: () => setTimeout(() => edit()) },
      { label: "Set the status…", icon: CircleDot, pick: () => setStatus(block) },
      { label: "Change the tags…", icon: Tags, pick: () => changeTags(block) },
    ],
    copying,
    [{ label: `Delete ${records}`, icon: Trash2, pick: () => setDeleted(block, true) }],
  ];
}
