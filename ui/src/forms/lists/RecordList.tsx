import type { ReactNode } from "react";
import type { JsonValue } from "@/api/types";
import { Checkbox, TextInput } from "@/components/inputs";
import { Select } from "@/components/Select";
import { classes } from "@/lib/classes";
import { asList, asText, type JsonObject, withKey } from "@/lib/json";
import type { Setting } from "../settings";
import { ItemList } from "./ItemList";
import { Tags } from "./Tags";

export type RecordField = Pick<Setting, "name" | "title" | "widget"> & Partial<Pick<Setting, "choices" | "default">>;

type Props = { noun: string; fields: RecordField[]; records: JsonObject[]; onChange: (records: JsonObject[]) => void };

/** A list of objects, each on a line of its own, with any lists of texts beneath it. */
export function RecordList({ noun, fields, records, onChange }: Props): ReactNode {
  const inline = fields.filter(({ widget }) => widget !== "array");
  const texts = inline.filter(({ widget }) => widget !== "choice" && widget !== "boolean");
  const fromCells = (cells: string[]): JsonObject =>
    Object.fromEntries(texts.flatMap(({ name }, index) => (cells[index] ? [[name, cells[index].trim()]] : [])));
  return (
    <ItemList noun={noun} items={records} blank={{}} fromCells={fromCells} onChange={onChange}>
      {(record, setRecord, label) => {
        const control = (field: RecordField): ReactNode => (
          <Control
            key={field.name}
            field={field}
            label={`${field.title} of ${label}`}
            value={record[field.name]}
            onChange={(value) => setRecord(withKey(record, field.name, value))}
          />
        );
        return (
          <>
            <div className="flex divide-x">{inline.map(control)}</div>
            {fields.filter((field) => !inline.includes(field)).map(control)}
          </>
        );
      }}
    </ItemList>
  );
}

type ControlProps = {
  field: RecordField;
  label: string;
  value: JsonValue | undefined;
  onChange: (value: JsonValue | undefined) => void;
};

function Control({ field, label, value, onChange }: ControlProps): ReactNode {
  switch (field.widget) {
    case "choice":
      return (
        <Select<JsonValue | undefined>
          label={label}
          placeholder={field.title}
          className="control-cell w-auto min-w-24 shrink-0"
          choices={field.choices ?? []}
          value={value ?? field.default}
          onChange={onChange}
        />
      );
    case "boolean":
      return (
        <div className="flex items-center pl-2">
          <Checkbox
            label={field.title.toLowerCase()}
            aria-label={label}
            value={(value ?? field.default) === true}
            onChange={onChange}
          />
        </div>
      );
    case "array":
      return (
        <Tags
          label={label}
          placeholder={`${field.title}: type one, then Enter`}
          value={asList(value).map(asText)}
          onChange={(tags) => onChange(tags.length > 0 ? tags : undefined)}
        />
      );
    default:
      return (
        <TextInput
          label={label}
          placeholder={field.title}
          title={asText(value)}
          className={classes("control-cell", field.name === "description" ? "flex-2" : "flex-1")}
          value={asText(value)}
          onChange={(text) => onChange(text || undefined)}
        />
      );
  }
}
