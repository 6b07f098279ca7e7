import { Import, Plus, Table2, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import type { RecordTable } from "@/api/types";
import { Button, IconButton } from "@/components/Button";
import { EmptyState } from "@/components/EmptyState";
import { Menu } from "@/components/Menu";
import { DataLine, DataSection } from "@/data/DataSection";
import type { DataPart, PartProps } from "@/data/DataTab";
import { DropPane } from "@/data/DropPane";
import { count, plural } from "@/lib/format";
import { AskDialog } from "./AskDialog";
import { chooseImport, ImportDialog, openImport } from "./ImportDialog";
import { RecordsView } from "./RecordsView";
import { createTable, editTable, eraseTable, useRecordTables } from "./tables";

export const RECORDS: DataPart = { name: "records", List, Pane };

function shownOf(tables: RecordTable[], chosen: number | null): RecordTable | undefined {
  return tables.find(({ id }) => id === chosen) ?? tables.find(({ deleted }) => !deleted);
}

function List({ open, chosen, onChoose }: PartProps & { open: boolean }): ReactNode {
  const tables = useRecordTables().data ?? [];
  const shown = open && shownOf(tables, chosen);
  const ways = [
    { label: "Import a spreadsheet…", icon: Import, pick: () => chooseImport() },
    { label: "Empty table…", icon: Table2, pick: () => createTable(onChoose) },
  ];
  return (
    <DataSection
      title="Records"
      add={
        <Menu label="New table" groups={[ways]}>
          <IconButton icon={Plus} label="New table" />
        </Menu>
      }
    >
      {tables
        .toSorted((a, b) => Number(a.deleted) - Number(b.deleted))
        .map((table) => (
          <DataLine
            key={table.id}
            icon={table.deleted ? Trash2 : Table2}
            name={table.name}
            note={table.deleted ? "deleted" : count(table.records)}
            current={table === shown}
            onChoose={() => onChoose(table.id)}
          />
        ))}
      {tables.length === 0 && (
        <DataLine icon={Table2} name="No tables yet" current={open} onChoose={() => onChoose(null)} />
      )}
      <AskDialog />
      <ImportDialog onImported={onChoose} />
    </DataSection>
  );
}

function Pane({ chosen, onChoose }: PartProps): ReactNode {
  const { data: tables, error } = useRecordTables();
  const table = shownOf(tables ?? [], chosen);
  const body = (): ReactNode => {
    if (error) return <EmptyState title="The records could not be read" hint={error.message} />;
    if (table?.deleted) return <Deleted table={table} />;
    if (table) return <RecordsView key={table.id} table={table} />;
    return (
      tables && (
        <EmptyState
          title="Keep contacts, tickets or tasks here"
          hint="Each record has a key, a status, tags and fields. Workflows find and change them, and every change can be undone. Drop a spreadsheet here to begin."
        >
          <Button variant="primary" onClick={() => chooseImport()}>
            Import a spreadsheet…
          </Button>
          <Button onClick={() => createTable(onChoose)}>Start an empty table…</Button>
        </EmptyState>
      )
    );
  };
  return <DropPane onDrop={([path]) => path && openImport(path)}>{body()}</DropPane>;
}

function Deleted({ table }: { table: RecordTable }): ReactNode {
  const hint = `It holds ${plural(table.records, "record")}, which no workflow can see until it is restored.`;
  return (
    <EmptyState title={`${table.name} is deleted`} hint={hint}>
      <Button variant="primary" onClick={() => editTable(table, { type: "restore" })}>
        Restore
      </Button>
      <Button onClick={() => eraseTable(table)}>Erase…</Button>
    </EmptyState>
  );
}
