import { Check } from "lucide-react";
import type { ReactNode } from "react";
import type { JsonValue } from "@/api/types";
import { TextInput } from "@/components/inputs";
import { classes } from "@/lib/classes";
import { asList, asText, isObject } from "@/lib/json";
import { singular } from "@/lib/names";
import { useDraft } from "@/lib/useDraft";
import { useInputColumns } from "@/workflow/ports";
import { SettingField } from "../SettingField";
import type { WidgetProps } from "../settings";
import { useTemplateEditor } from "../template/useTemplateEditor";
import { TextAreaWidget } from "../widgets/basic";
import { ItemList } from "./ItemList";
import { RecordList } from "./RecordList";

export function unlessEmpty(items: JsonValue[]): JsonValue | undefined {
  return items.length > 0 ? items : undefined;
}

export function ListWidget(props: WidgetProps): ReactNode {
  const { setting, value, onChange } = props;
  const [items, setItems] = useDraft(
    value,
    onChange,
    (list) => asList(list).map(asText),
    (typed) => unlessEmpty(typed.filter(Boolean)),
  );
  return (
    <SettingField of={props}>
      <ItemList
        noun={singular(setting.title)}
        items={items}
        blank=""
        fromCells={([first = ""]) => first.trim()}
        onChange={setItems}
      >
        {(item, setItem, label) => <TextInput label={label} className="control-cell" value={item} onChange={setItem} />}
      </ItemList>
    </SettingField>
  );
}

export function RecordsWidget(props: WidgetProps): ReactNode {
  const { setting, value, onChange } = props;
  const [records, setRecords] = useDraft(
    value,
    onChange,
    (list) => asList(list).filter(isObject),
    (typed) => unlessEmpty(typed.filter((record) => Object.keys(record).length > 0)),
  );
  // A file may give the list as lines of text, which only the engine reads.
  if (typeof value === "string") return <TextAreaWidget {...props} />;
  return (
    <SettingField of={props}>
      <RecordList noun={singular(setting.title)} fields={setting.fields} records={records} onChange={setRecords} />
    </SettingField>
  );
}

type Pair = [name: string, template: string];

/** Names, each with a one-line template. */
export function TemplatesWidget(props: WidgetProps): ReactNode {
  const { node, setting, value, onChange } = props;
  const [pairs, setPairs] = useDraft(
    value,
    onChange,
    (object) =>
      Object.entries(isObject(object) ? object : {}).map(([name, template]): Pair => [name, asText(template)]),
    (typed) => (typed.length > 0 ? Object.fromEntries(typed.filter(([name]) => name !== "")) : undefined),
  );
  return (
    <SettingField of={props}>
      <ItemList<Pair> noun={singular(setting.title)} items={pairs} blank={["", ""]} onChange={setPairs}>
        {(pair, setPair, label) => <PairRow node={node.id} label={label} pair={pair} onChange={setPair} />}
      </ItemList>
    </SettingField>
  );
}

function PairRow({
  node,
  label,
  pair: [name, template],
  onChange,
}: {
  node: string;
  label: string;
  pair: Pair;
  onChange: (pair: Pair) => void;
}): ReactNode {
  const { editor } = useTemplateEditor({
    node,
    label: `Value of ${label}`,
    hint: "Type {{ to insert a value",
    oneLine: true,
    className: "min-w-0 flex-2",
    value: template,
    onChange: (text) => onChange([name, text]),
  });
  return (
    <div className="flex divide-x">
      <TextInput
        label={`Name of ${label}`}
        placeholder="Name"
        className="control-cell flex-1"
        value={name}
        onChange={(text) => onChange([text, template])}
      />
      {editor}
    </div>
  );
}

/** Several of the node's input columns. */
export function ColumnsWidget(props: WidgetProps): ReactNode {
  const { node, value, onChange } = props;
  const chosen = asList(value).map(asText);
  // A chosen column that has gone stays on offer, so that it can be unchosen.
  const names = [...new Set([...useInputColumns(node.id).map(({ name }) => name), ...chosen])];
  return (
    <SettingField of={props}>
      <div className="flex max-h-32 flex-wrap gap-1.5 overflow-y-auto p-0.5">
        {names.map((name) => {
          const pressed = chosen.includes(name);
          return (
            <button
              key={name}
              type="button"
              aria-pressed={pressed}
              className={classes(
                "flex items-center gap-1 rounded-md border px-2 py-0.5",
                pressed ? "border-accent bg-accent-soft text-accent" : "border-edge hover:bg-hover",
              )}
              onClick={() =>
                onChange(unlessEmpty(pressed ? chosen.filter((other) => other !== name) : [...chosen, name]))
              }
            >
              {pressed && <Check />}
              {name}
            </button>
          );
        })}
        {names.length === 0 && <p className="text-muted">Wire a table to this node to choose among its columns.</p>}
      </div>
    </SettingField>
  );
}
