import { useMutation, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { create } from "zustand";
import { call } from "@/api/commands";
import { query } from "@/api/queries";
import type { RecordTableId } from "@/api/types";
import { Button } from "@/components/Button";
import { Dialog, DialogActions } from "@/components/Dialog";
import { Field } from "@/components/Field";
import { Form } from "@/components/Form";
import { TextInput } from "@/components/inputs";
import { Select } from "@/components/Select";
import { Message } from "@/components/Status";
import { count, facts, plural } from "@/lib/format";
import { unique } from "@/lib/names";
import { rememberEdit } from "./edits";
import { recordsChanged, useRecordTables } from "./tables";

/** With no table to go `into`, a new one is offered. */
type Request = { path: string; into: RecordTableId | null };
type Props = { onImported: (table: RecordTableId) => void };

const useRequest = create<Request | null>(() => null);

export function openImport(path: string, into: RecordTableId | null = null): void {
  useRequest.setState({ path, into }, true);
}

export async function chooseImport(into?: RecordTableId): Promise<void> {
  const path = await call("choose_file", { purpose: "open", current: null });
  if (path !== null) openImport(path, into);
}

export function ImportDialog(props: Props): ReactNode {
  const request = useRequest();
  return request && <Importing key={request.path} {...request} {...props} />;
}

function Importing({ path, into, onImported }: Request & Props): ReactNode {
  const file = path.split(/[\\/]/).at(-1) ?? path;
  const tables = (useRecordTables().data ?? []).filter(({ deleted }) => !deleted);
  const taken = tables.map(({ name }) => name);
  const [name, setName] = useState(unique(file.replace(/\.\w+$/, ""), taken));
  const [target, setTarget] = useState(into);
  const [sheet, setSheet] = useState<string | null>(null);
  const [chosenKey, setKey] = useState<string | null>();
  const reading = useQuery({ ...query("import_source", { path, sheet }), gcTime: 0 });
  const source = reading.data;

  const isNamed = (other: string, wanted: string): boolean => other.toLowerCase() === wanted.trim().toLowerCase();
  const table = tables.find(({ id }) => id === target);
  const isTaken = !table && taken.some((other) => isNamed(other, name));
  const usualKey = table ? source?.columns.find((column) => isNamed(column, table.key)) : (source?.keys[0] ?? null);
  const key = chosenKey === undefined ? usualKey : chosenKey;
  const keys = (source?.columns ?? []).map((column) => ({
    value: column,
    label: facts(column, !source?.keys.includes(column) && "has empty or repeated cells"),
  }));

  const close = (): void => useRequest.setState(null, true);
  const importing = useMutation({
    async mutationFn() {
      const request = { path, sheet, table: table?.name ?? name, key: key ?? null };
      const { table: id, edit, created, updated, unchanged } = await call("import_records", { request });
      await recordsChanged();
      const tally = facts(`${count(created)} created`, `${count(updated)} updated`, `${count(unchanged)} unchanged`);
      rememberEdit(id, edit, `Imported ${file}`, [tally]);
      onImported(id);
      close();
    },
  });
  const error = reading.error ?? (isTaken ? null : importing.error);

  return (
    <Dialog title={`Import ${file}`} onClose={close}>
      <Form onSubmit={importing.mutate}>
        <p role="status" className="col-span-full text-muted empty:hidden">
          {source && facts(plural(source.rows, "row"), plural(source.columns.length, "column"), ...source.notes)}
          {reading.isPending && "Reading…"}
        </p>
        {source && source.sheets.length > 1 && (
          <Field label="Sheet">
            <Select
              label="Sheet"
              placeholder="Automatic"
              choices={source.sheets.map((value) => ({ value, label: value }))}
              value={sheet}
              onChange={setSheet}
            />
          </Field>
        )}
        {tables.length > 0 && (
          <Field label="Into">
            <Select<RecordTableId | null>
              label="Into"
              choices={[
                { value: null, label: "A new table" },
                ...tables.map(({ id, name }) => ({ value: id, label: name })),
              ]}
              value={target}
              onChange={(next) => {
                setTarget(next);
                setKey(undefined);
              }}
            />
          </Field>
        )}
        {!table && (
          <Field label="Name">
            <TextInput required label="Name" value={name} onChange={setName} />
            {isTaken && <Message tone="warn">There is a table of this name already.</Message>}
          </Field>
        )}
        <Field
          label="Key"
          hint={
            table
              ? `A row whose key is the ${table.key} of a record updates that record. Any other is added.`
              : "The column that tells one record from another. Columns called status and tags become those of the records."
          }
        >
          <Select<string | null | undefined>
            label="Key"
            placeholder="Choose a column"
            choices={table ? keys : [...keys, { value: null, label: "None: number the records" }]}
            value={key}
            onChange={setKey}
          />
        </Field>
        {error && <Message tone="bad">{error.message}</Message>}
        <DialogActions>
          <Button onClick={close}>Cancel</Button>
          <Button
            type="submit"
            variant="primary"
            disabled={!source || isTaken || key === undefined || importing.isPending}
          >
            {importing.isPending ? "Importing…" : "Import"}
          </Button>
        </DialogActions>
      </Form>
    </Dialog>
  );
}
