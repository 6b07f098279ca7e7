import type { ReactNode } from "react";
import type { JsonValue } from "@/api/types";
import { TextInput } from "@/components/inputs";
import { asList, asText, isObject } from "@/lib/json";
import { singular } from "@/lib/names";
import { useDraft } from "@/lib/useDraft";
import { useWorkflow } from "@/workflow/document";
import { sourcesOf } from "@/workflow/wires";
import { SettingField, useIsAwaited } from "../SettingField";
import type { WidgetProps } from "../settings";
import { TextAreaWidget } from "../widgets/basic";
import { useColumnNames } from "../widgets/columns";
import { SecondTable } from "../widgets/SecondTable";
import { ItemList } from "./ItemList";
import { RecordList } from "./RecordList";
import { Toggles } from "./Toggles";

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
        primed={useIsAwaited(props)}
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
  const { node, setting, value, onChange } = props;
  const workflow = useWorkflow();
  const columnFields = setting.fields.filter(({ widget }) => widget === "inputColumn");
  const unwired = columnFields.flatMap(({ port }) =>
    port && sourcesOf(workflow, { node: node.id, port }).length === 0 ? [port] : [],
  );
  const noun = columnFields.length === 0 ? singular(setting.title) : columnFields.length === 1 ? "column" : "pair";
  const [records, setRecords] = useDraft(
    value,
    onChange,
    (list) => asList(list).filter(isObject),
    (typed) => unlessEmpty(typed.filter((record) => Object.keys(record).length > 0)),
  );
  const primed = useIsAwaited(props) || columnFields.length > 0;
  // A file may give the list as lines of text, which only the engine reads.
  if (typeof value === "string") return <TextAreaWidget {...props} />;
  return (
    <SettingField of={props}>
      {unwired.map((port) => (
        <SecondTable key={port} node={node} port={port} />
      ))}
      <RecordList
        node={node}
        noun={noun}
        fields={setting.fields}
        records={records}
        primed={primed}
        onChange={setRecords}
      />
    </SettingField>
  );
}

/** Several of the node's input columns. Where their order counts, each shows its place in it. */
export function ColumnsWidget(props: WidgetProps): ReactNode {
  const { node, setting, value, onChange } = props;
  const [offered, chosen] = [useColumnNames(node), asList(value).map(asText)];
  return (
    <SettingField of={props}>
      <Toggles
        offered={offered}
        chosen={chosen}
        ordered={setting.widget === "orderedColumns"}
        onChange={(next) => onChange(unlessEmpty(next))}
      >
        {offered.length + chosen.length === 0 && (
          <p className="text-muted">Wire a table to this node to choose among its columns.</p>
        )}
      </Toggles>
    </SettingField>
  );
}
