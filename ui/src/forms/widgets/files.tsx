import type { ReactNode } from "react";
import type { ColumnType, JsonValue } from "@/api/types";
import { Select } from "@/components/Select";
import { asList, asText } from "@/lib/json";
import { useNodeOutline } from "@/workflow/analysis";
import { MAIN } from "@/workflow/wires";
import { entriesOf, objectOf } from "../named";
import { SettingField } from "../SettingField";
import type { WidgetProps } from "../settings";
import { ChoiceWidget } from "./basic";

const TYPE_NAMES: Record<ColumnType, string> = {
  text: "Text",
  number: "Number",
  date: "Date",
  boolean: "Yes or no",
  json: "List or object",
};
const DECLARABLE: ColumnType[] = ["text", "number", "date", "boolean"];

/** The sheets of the workbook that the node reads. Other files have none, and get no field. */
export function SheetWidget(props: WidgetProps): ReactNode {
  const sheets = asList(useNodeOutline(props.node.id)?.generated[props.setting.name]).map(asText);
  if (sheets.length === 0 && props.value === undefined) return null;
  const choices = sheets.map((name) => ({ value: name, label: name }));
  return <ChoiceWidget {...props} setting={{ ...props.setting, choices }} />;
}

/** Each of the node's own columns, with the type that it was found to have or was given. */
export function ColumnTypesWidget(props: WidgetProps): ReactNode {
  const { node, value, onChange } = props;
  const declared = new Map(entriesOf(value));
  const columns = useNodeOutline(node.id)?.outputs.find(({ port }) => port === MAIN)?.columns ?? [];
  // A column that has gone stays listed, so that its type can be unset.
  const names = [...new Set([...columns.map(({ name }) => name), ...declared.keys()])];
  const declare = (name: string, type: JsonValue | undefined): void => {
    const types = [...declared].filter(([other]) => other !== name);
    if (type !== undefined) types.push([name, type]);
    onChange(types.length > 0 ? objectOf(types) : undefined);
  };
  if (names.length === 0) return null;
  return (
    <SettingField of={props}>
      <div className="grid max-h-56 grid-cols-2 items-center gap-x-3 gap-y-1 overflow-y-auto p-0.5">
        {names.map((name) => {
          const found = declared.has(name) ? undefined : columns.find((column) => column.name === name)?.type;
          return (
            <div key={name} className="contents">
              <span className="truncate" title={name}>
                {name}
              </span>
              <Select<JsonValue | undefined>
                label={`Type of ${name}`}
                choices={[
                  { value: undefined, label: found ? `Automatic: ${TYPE_NAMES[found].toLowerCase()}` : "Automatic" },
                  ...DECLARABLE.map((type) => ({ value: type, label: TYPE_NAMES[type] })),
                ]}
                value={declared.get(name)}
                onChange={(type) => declare(name, type)}
              />
            </div>
          );
        })}
      </div>
    </SettingField>
  );
}
