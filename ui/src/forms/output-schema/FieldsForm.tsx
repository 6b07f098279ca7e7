import type { ReactNode } from "react";
import { Checkbox, TextInput } from "@/components/inputs";
import type { Choice } from "@/components/Segmented";
import { Select } from "@/components/Select";
import { asText } from "@/lib/json";
import { useDraft } from "@/lib/useDraft";
import { ItemList } from "../lists/ItemList";
import {
  choicesOf,
  type FieldType,
  formatChoices,
  isNamed,
  newField,
  type OutputField,
  parseChoices,
  typeOf,
  withChoices,
  withDescription,
  withType,
} from "./fields";

const TYPES: Choice<FieldType | null>[] = [
  { value: "text", label: "Text" },
  { value: "number", label: "Number" },
  { value: "integer", label: "Whole number" },
  { value: "boolean", label: "Yes/no" },
  { value: "date", label: "Date" },
  { value: "choice", label: "Choice" },
  { value: "list", label: "List" },
];

type Props = { fields: OutputField[]; onChange: (fields: OutputField[]) => void };

export function FieldsForm({ fields, onChange }: Props): ReactNode {
  return (
    <ItemList
      noun="column"
      items={fields}
      blank={newField("")}
      fromCells={([name = ""]) => newField(name)}
      onChange={onChange}
    >
      {(field, setField, label) => (
        <FieldRow
          label={label}
          field={field}
          repeated={field.name.trim() !== "" && !isNamed(fields, field)}
          onChange={setField}
        />
      )}
    </ItemList>
  );
}

type RowProps = {
  label: string;
  field: OutputField;
  repeated: boolean;

  onChange: (field: OutputField) => void;
};

function FieldRow({ label, field, repeated, onChange }: RowProps): ReactNode {
  const { name, required, schema } = field;
  const type = typeOf(schema);
  const setSchema = (changed: OutputField["schema"]): void => onChange({ ...field, schema: changed });
  const [choices, setChoices] = useDraft(
    choicesOf(schema),
    (list) => setSchema(withChoices(schema, list)),
    formatChoices,
    parseChoices,
  );
  return (
    <div>
      <div className="grid grid-cols-[1fr_6rem_1.3fr_auto] divide-x">
        <TextInput
          label={`Name of ${label}`}
          placeholder="Name"
          className="control-cell"
          aria-invalid={repeated}
          value={name}
          onChange={(typed) => onChange({ ...field, name: typed })}
        />
        <Select
          label={`Type of ${label}`}
          placeholder="Custom"
          className="control-cell"
          choices={TYPES}
          value={type}
          onChange={(chosen) => chosen && setSchema(withType(schema, chosen))}
        />
        <TextInput
          label={`Description of ${label}`}
          placeholder="What goes in it"
          className="control-cell"
          value={asText(schema.description)}
          onChange={(typed) => setSchema(withDescription(schema, typed))}
        />
        <div className="flex items-center pl-2">
          <Checkbox
            label="required"
            aria-label={`Require ${label}`}
            value={required}
            onChange={(ticked) => onChange({ ...field, required: ticked })}
          />
        </div>
      </div>
      {type === "choice" && (
        <TextInput
          label={`Choices of ${label}`}
          placeholder="Choices, between commas: Billing, Access, Other"
          className="control-cell border-t bg-sunken"
          value={choices}
          onChange={setChoices}
        />
      )}
      {repeated && (
        <p role="alert" className="border-t px-2.5 py-1 text-xs text-bad">
          Another column has this name. Rename this one, or it is left out.
        </p>
      )}
    </div>
  );
}
