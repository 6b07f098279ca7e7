import type { ReactNode } from "react";
import { useState } from "react";
import type { JsonValue, Node } from "@/api/types";
import { Button } from "@/components/Button";
import { Checkbox, TextInput } from "@/components/inputs";
import { Select } from "@/components/Select";
import { classes } from "@/lib/classes";
import { facts } from "@/lib/format";
import { asList, asText, type JsonObject, withKey } from "@/lib/json";
import type { Setting } from "../settings";
import { ColumnSelect } from "../widgets/columns";
import { ItemList } from "./ItemList";
import { Tags } from "./Tags";

export type RecordField = Pick<Setting, "name" | "title" | "widget"> &
  Partial<Pick<Setting, "choices" | "default" | "port">>;

/** `node` is whose columns a field can offer. */
type Props = {
  node?: Node;
  noun: string;
  fields: RecordField[];
  records: JsonObject[];
  primed?: boolean;
  onChange: (records: JsonObject[]) => void;
};

/** A list of objects, each on a line of its own, with any lists of texts beneath it. */
export function RecordList({ node, noun, fields, records, ...list }: Props): ReactNode {
  const texts = fields.filter(({ widget }) => !["choice", "boolean", "array"].includes(widget));
  const fromCells = (cells: string[]): JsonObject =>
    Object.fromEntries(texts.flatMap(({ name }, index) => (cells[index] ? [[name, cells[index].trim()]] : [])));
  return (
    <ItemList noun={noun} items={records} blank={{}} fromCells={fromCells} {...list}>
      {(record, setRecord, label) => (
        <RecordRow node={node} fields={fields} label={label} record={record} onChange={setRecord} />
      )}
    </ItemList>
  );
}

type RowProps = {
  node?: Node;
  fields: RecordField[];
  label: string;
  record: JsonObject;
  onChange: (record: JsonObject) => void;
};

/** An empty list takes no line until it is asked for. */
export function RecordRow({ node, fields, label, record, onChange }: RowProps): ReactNode {
  const [opened, setOpened] = useState<string | null>(null);
  const lists = fields.filter(({ widget }) => widget === "array");
  const shown = lists.filter(({ name }) => name === opened || asList(record[name]).length > 0);
  const control = (field: RecordField): ReactNode => (
    <Control
      key={field.name}
      node={node}
      field={field}
      label={`${field.title} of ${label}`}
      value={record[field.name]}
      onChange={(value) => onChange(withKey(record, field.name, value))}
    />
  );
  const opener = ({ name, title }: RecordField): ReactNode => (
    <Button
      key={name}
      variant="link"
      aria-label={`Add ${title.toLowerCase()} to ${label}`}
      className="rounded-none pl-2 text-xs"
      onClick={() => setOpened(name)}
    >
      + {title}
    </Button>
  );
  return (
    <>
      <div className="flex divide-x">
        {fields.filter((field) => !lists.includes(field)).map(control)}
        {lists.filter((field) => !shown.includes(field)).map(opener)}
      </div>
      {shown.map(control)}
    </>
  );
}

type ControlProps = {
  node: Node | undefined;
  field: RecordField;
  label: string;
  value: JsonValue | undefined;
  onChange: (value: JsonValue | undefined) => void;
};

function Control({ node, field, label, value, onChange }: ControlProps): ReactNode {
  if (node && field.widget === "inputColumn") {
    return (
      <ColumnSelect
        node={node}
        port={field.port}
        label={label}
        placeholder={field.title}
        none="None"
        className="control-cell flex-1"
        value={asText(value)}
        onChange={onChange}
      />
    );
  }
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
          title={facts(field.title, asText(value))}
          className={classes("control-cell", field.name === "description" ? "flex-2" : "flex-1")}
          value={asText(value)}
          onChange={(text) => onChange(text || undefined)}
        />
      );
  }
}
