import type { ReactNode } from "react";
import type { JsonValue } from "@/api/types";
import { TextInput } from "@/components/inputs";
import { asText, isObject, type JsonObject } from "@/lib/json";
import { singular } from "@/lib/names";
import { FormulaEditor } from "../formula/FormulaEditor";
import type { WidgetProps } from "../settings";
import { useTemplateEditor } from "../template/useTemplateEditor";
import { ColumnSelect } from "../widgets/columns";
import { EntryList } from "./EntryList";
import { RecordRow } from "./RecordList";

/** Names, each with a one-line template. */
export function TemplatesWidget(props: WidgetProps): ReactNode {
  return (
    <EntryList of={props} noun={singular(props.setting.title)} blank="">
      {({ nameInput, label, value, setValue }) => (
        <>
          {nameInput}
          <TemplateCell node={props.node.id} label={`Value of ${label}`} value={asText(value)} onChange={setValue} />
        </>
      )}
    </EntryList>
  );
}

function TemplateCell(props: {
  node: string;
  label: string;
  value: string;
  onChange: (text: string) => void;
}): ReactNode {
  return useTemplateEditor({ ...props, hint: "Type {{ to insert a value", oneLine: true, className: "min-w-0 flex-2" })
    .editor;
}

/** New columns, each with a formula that can use those above it. */
export function FormulasWidget(props: WidgetProps): ReactNode {
  return (
    <EntryList of={props} noun="formula" blank="" suggestName={(formula) => (formula ? "new_column" : "")}>
      {({ nameInput, label, earlier, value, setValue }) => (
        <>
          {nameInput}
          <FormulaEditor
            node={props.node.id}
            label={`Value of ${label}`}
            hint="Type a column or a function"
            ownColumns={earlier}
            oneLine
            className="min-w-0 flex-3 -outline-offset-2 outline-accent focus-within:outline-2"
            value={asText(value)}
            onChange={setValue}
          />
        </>
      )}
    </EntryList>
  );
}

export function RenamesWidget(props: WidgetProps): ReactNode {
  return (
    <EntryList of={props} noun="new name" blank="">
      {({ label, name, setName, value, setValue }) => (
        <>
          <ColumnSelect
            node={props.node}
            label={`Column of ${label}`}
            className="control-cell flex-1"
            value={name}
            onChange={(column) => setName(column ?? "")}
          />
          <TextInput
            label={label}
            placeholder="New name"
            className="control-cell flex-1"
            value={asText(value)}
            onChange={setValue}
          />
        </>
      )}
    </EntryList>
  );
}

/** Names, each with a record. One that is given no name is called after its fields, as in "sum_total". */
export function NamedRecordsWidget(props: WidgetProps): ReactNode {
  const { fields } = props.setting;
  const asRecord = (value: JsonValue): JsonObject => (isObject(value) ? value : {});
  const suggestName = (value: JsonValue): string =>
    fields
      .map((field) => asText(asRecord(value)[field.name] ?? field.default))
      .filter(Boolean)
      .join("_");
  return (
    <EntryList of={props} noun="result" blank={{}} suggestName={suggestName}>
      {({ nameInput, label, value, setValue }) => (
        <>
          {nameInput}
          <div className="min-w-0 flex-2">
            <RecordRow node={props.node} fields={fields} label={label} record={asRecord(value)} onChange={setValue} />
          </div>
        </>
      )}
    </EntryList>
  );
}
