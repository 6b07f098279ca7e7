import type { ReactNode } from "react";
import type { JsonValue } from "@/api/types";
import { Field, FORM_GRID } from "@/components/Field";
import { Select } from "@/components/Select";
import { asText, type JsonObject, withKey } from "@/lib/json";
import { nodeTitle } from "@/workflow/document";
import { useColumnsAt } from "@/workflow/ports";
import type { End } from "@/workflow/wires";

const ROLES = { name: "Names in", description: "Descriptions in", examples: "Examples in" };

type Props = { lookups: End[]; value: JsonObject; onChange: (value: JsonObject) => void };

/** Which lookup table holds the categories, and in which of its columns. */
export function LookupForm({ lookups, value, onChange }: Props): ReactNode {
  const columns = useColumnsAt(lookups.find(({ node }) => node === value.lookup)).map(({ name }) => ({
    value: name,
    label: name,
  }));
  const tables = lookups.map(({ node }) => ({ value: node, label: nodeTitle(node) }));
  return (
    <div className={`${FORM_GRID} rounded-md border border-edge p-3`}>
      <Field label="Table" half>
        <Select
          label="Table of categories"
          choices={tables}
          value={asText(value.lookup)}
          onChange={(lookup) => onChange({ lookup })}
        />
      </Field>
      {Object.entries(ROLES).map(([role, title]) => (
        <Field key={role} label={title} half>
          <Select<JsonValue | undefined>
            label={title}
            placeholder={asText(value[role]) || "Choose a column"}
            choices={role === "name" ? columns : [{ value: undefined, label: "None" }, ...columns]}
            value={value[role]}
            onChange={(column) => onChange(withKey(value, role, column))}
          />
        </Field>
      ))}
    </div>
  );
}
