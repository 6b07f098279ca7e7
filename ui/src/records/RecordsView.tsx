import { ArchiveRestore, Columns3, Ellipsis, Import, Pencil, Plus, Share, Trash2, Undo2 } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { useActions } from "@/actions/handlers";
import { call } from "@/api/commands";
import { poll } from "@/api/queries";
import type { RecordTable, View } from "@/api/types";
import { PaneBar, Spacer } from "@/components/Bars";
import { Button, IconButton } from "@/components/Button";
import { EmptyState } from "@/components/EmptyState";
import { TextInput } from "@/components/inputs";
import { Menu, type MenuItem } from "@/components/Menu";
import { Segmented } from "@/components/Segmented";
import { notifySaved } from "@/components/toasts";
import { count, plural } from "@/lib/format";
import { useDebounced } from "@/lib/useDebounced";
import { everyRow, useFirstPage } from "@/table/rows";
import { ViewChips } from "@/table/view/ViewChips";
import { addRecord, undoEdit, useEdits } from "./edits";
import { chooseImport } from "./ImportDialog";
import { RecordGrid } from "./RecordGrid";
import { addField, deleteTable, editTable, gridOf, renameTable } from "./tables";

function tableMenu(table: RecordTable): MenuItem[][] {
  const exportAll = (): Promise<void> =>
    call("export_records", { table: table.name }).then(notifySaved("Records exported"));
  const restorers = table.fields.flatMap(({ name, deleted }, place) => {
    const pick = (): Promise<void> => editTable(table, { type: "restoreField", place });
    return deleted ? [{ label: `Restore the field ${name}`, icon: ArchiveRestore, pick }] : [];
  });
  return [
    [
      { label: "Import rows…", icon: Import, pick: () => chooseImport(table.id) },
      { label: "Export…", icon: Share, pick: exportAll },
      { label: "Rename…", icon: Pencil, pick: () => renameTable(table) },
    ],
    restorers,
    [{ label: "Delete the table", icon: Trash2, pick: () => deleteTable(table) }],
  ];
}

/** One table of records, with its search, its filters and its deleted records. */
export function RecordsView({ table }: { table: RecordTable }): ReactNode {
  const [chosen, setView] = useState<View>({});
  const [typed, setTyped] = useState("");
  const [wantsDeleted, setWantsDeleted] = useState(false);
  const [position, setPosition] = useState(0);
  const deleted = wantsDeleted && table.deletedRecords > 0;
  if (wantsDeleted && !deleted) setWantsDeleted(false);
  const view = { ...chosen, search: useDebounced(typed, 200) || undefined };
  const source = { table: gridOf(table, deleted), view };
  const { data: whole, error } = useFirstPage(everyRow(source.table));
  const viewed = useFirstPage(source);
  const matching = viewed.data?.matching ?? 0;

  useEffect(() => {
    if (table.revision > 0)
      for (const command of ["read_rows", "record_detail", "column_values"] as const) poll(command);
  }, [table.revision]);
  const latest = useEdits(({ edits }) => edits.findLast((edit) => edit.table === table.id));
  const undo = latest && (() => undoEdit(latest.edit));
  useActions({ undo: undo ?? false });

  const showAll = (): void => {
    setView({});
    setTyped("");
  };
  const add = (): void =>
    addRecord(table, () => {
      showAll();
      setWantsDeleted(false);
      setPosition(table.records);
    });
  const body = (): ReactNode => {
    if (error) return <EmptyState title="These records could not be read" hint={error.message} />;
    if (!whole) return <EmptyState title="Reading…" />;
    if (whole.counts.rows === 0) {
      return (
        <EmptyState
          title="No records yet"
          hint={`Its columns are ${whole.columns.map(({ name }) => name).join(", ")}. A workflow can fill it too, with Save records.`}
        >
          <Button variant="primary" onClick={add}>
            Add the first record…
          </Button>
          <Button onClick={() => chooseImport(table.id)}>Import rows…</Button>
        </EmptyState>
      );
    }
    if (matching === 0) {
      return viewed.isPending ? null : (
        <EmptyState title="No records match" hint={viewed.error?.message}>
          <Button onClick={showAll}>Show all records</Button>
        </EmptyState>
      );
    }
    const shown = { source, rows: matching, setView };
    const at = { position: Math.min(position, matching - 1), onPosition: setPosition };
    return <RecordGrid table={table} deleted={deleted} shown={shown} whole={whole} {...at} />;
  };

  const tally = viewed.isPlaceholderData ? "Working…" : `${plural(matching, "record")} found`;
  return (
    <section aria-label={table.name} className="flex h-full min-w-0 flex-col">
      <PaneBar title={table.name}>
        {table.deletedRecords > 0 ? (
          <Segmented
            label="Records to show"
            choices={[
              { value: false, label: `All ${count(table.records)}` },
              { value: true, label: `Deleted ${count(table.deletedRecords)}` },
            ]}
            value={deleted}
            onChange={setWantsDeleted}
          />
        ) : (
          <span className="whitespace-nowrap text-muted">{plural(table.records, "record")}</span>
        )}
        <Spacer />
        {view.search && <span className="truncate text-muted">{tally}</span>}
        <TextInput
          type="search"
          label="Search records"
          placeholder="Search records"
          className="control w-48 min-w-24"
          value={typed}
          onChange={setTyped}
        />
        <IconButton icon={Undo2} label="Undo your last edit" disabled={!undo} onClick={undo} />
        <Button onClick={add}>
          <Plus />
          Add record
        </Button>
        <Button onClick={() => addField(table)}>
          <Columns3 />
          Add field
        </Button>
        <Menu label={`Actions for ${table.name}`} groups={tableMenu(table)}>
          <IconButton icon={Ellipsis} label={`Actions for ${table.name}`} />
        </Menu>
      </PaneBar>
      <ViewChips view={chosen} onChange={setView}>
        <span role="status" className="pl-1 text-muted">
          {whole && (viewed.isPlaceholderData || matching < whole.counts.rows) && tally}
        </span>
      </ViewChips>
      {body()}
    </section>
  );
}
