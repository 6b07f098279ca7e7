import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { query } from "@/api/queries";
import type { Node, RecordTable } from "@/api/types";
import { TextInput } from "@/components/inputs";
import { Select } from "@/components/Select";
import { plural } from "@/lib/format";
import { asList, asText } from "@/lib/json";
import { useRecordTables } from "@/records/tables";
import { useWorkflow } from "@/workflow/document";
import { MAIN, sourcesOf } from "@/workflow/wires";
import { EntryList } from "../lists/EntryList";
import { Toggles } from "../lists/Toggles";
import { RecordsWidget, unlessEmpty } from "../lists/widgets";
import { SettingField } from "../SettingField";
import type { WidgetProps } from "../settings";
import { LibraryName } from "./LibraryName";

export function useLiveTables(): RecordTable[] {
  return (useRecordTables().data ?? []).filter(({ deleted }) => !deleted);
}

/** The table that the node's `table` setting names, if it is there yet. */
function useTableOf({ config }: Node): RecordTable | undefined {
  return useLiveTables().find(({ name }) => name.toLowerCase() === asText(config.table).trim().toLowerCase());
}

function fieldsOf(table: RecordTable | undefined): string[] {
  return table?.fields.filter(({ deleted }) => !deleted).map(({ name }) => name) ?? [];
}

export function RecordTableWidget(props: WidgetProps): ReactNode {
  const known = useLiveTables().map(({ name, records }) => ({
    key: name,
    label: name,
    note: plural(records, "record"),
  }));
  return <LibraryName of={props} searchLabel="Search tables" known={known} />;
}

/** Several of the table's statuses, tags or fields, or others that it is yet to have. */
export function RecordNamesWidget(props: WidgetProps): ReactNode {
  const { node, setting, value, onChange } = props;
  const [typed, setTyped] = useState("");
  const table = useTableOf(node);
  const labels = useQuery({ ...query("record_labels", { table: table?.name ?? "" }), staleTime: 0 }).data;
  const offered = { recordStatuses: labels?.statuses, recordTags: labels?.tags }[setting.widget];
  const chosen = asList(value).map(asText);
  const add = (): void => {
    if (typed.trim()) onChange([...new Set([...chosen, typed.trim()])]);
    setTyped("");
  };
  return (
    <SettingField of={props}>
      <Toggles
        offered={setting.widget === "recordFields" ? fieldsOf(table) : (offered ?? [])}
        chosen={chosen}
        onChange={(next) => onChange(unlessEmpty(next))}
      >
        <TextInput
          label={`${setting.title}: another`}
          placeholder="Type one"
          className="control min-h-6.5 w-28"
          value={typed}
          onChange={setTyped}
          onBlur={add}
          onKeyDown={({ key }) => key === "Enter" && add()}
        />
      </Toggles>
    </SettingField>
  );
}

/** Columns of the table, each with the text that it is to hold. */
export function RecordTestsWidget(props: WidgetProps): ReactNode {
  const table = useTableOf(props.node);
  const choices = table && [table.key, ...fieldsOf(table)].map((name) => ({ value: name, label: name }));
  return (
    <EntryList of={props} noun="test" blank="">
      {({ label, name, nameInput, setName, value, setValue }) => (
        <>
          {choices ? (
            <Select
              label={`Field of ${label}`}
              placeholder={name || "Field"}
              className="control-cell flex-1"
              choices={choices}
              value={name}
              onChange={setName}
            />
          ) : (
            nameInput
          )}
          <TextInput
            label={`Text of ${label}`}
            placeholder="is empty"
            className="control-cell flex-1"
            value={asText(value)}
            onChange={setValue}
          />
        </>
      )}
    </EntryList>
  );
}

/** Pairs of a column and a field, which mean nothing until rows are wired in. */
export function LookupWidget(props: WidgetProps): ReactNode {
  const isWired = sourcesOf(useWorkflow(), { node: props.node.id, port: MAIN }).length > 0;
  return (isWired || props.value !== undefined) && <RecordsWidget {...props} />;
}
