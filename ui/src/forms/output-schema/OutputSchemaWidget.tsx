import { json } from "@codemirror/lang-json";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/Button";
import { sameJson, toJsonText } from "@/lib/json";
import { useDraft } from "@/lib/useDraft";
import { useNodeOutline } from "@/workflow/analysis";
import { CodeEditor } from "../CodeEditor";
import { SettingField } from "../SettingField";
import type { WidgetProps } from "../settings";
import { ViewSwitch } from "../ViewSwitch";
import { FieldsForm } from "./FieldsForm";
import { fromJsonText, toFields, toSchema } from "./fields";

const language = json();

export function OutputSchemaWidget(props: WidgetProps): ReactNode {
  const { node, setting, onChange } = props;
  const preset = useNodeOutline(node.id)?.generated[setting.name];
  const value = props.value ?? preset;
  const [fields, setFields] = useDraft(
    props.value,
    onChange,
    (set) => toFields(set ?? preset),
    (draft) => toSchema(draft ?? [], value),
  );
  const [text, setText] = useDraft(props.value, onChange, (set) => toJsonText(set ?? preset), fromJsonText);
  const [wantsJson, setWantsJson] = useState(fields === null);
  const showsForm = fields !== null && !wantsJson;

  const views = (
    <>
      {preset !== undefined && !sameJson(preset, value) && (
        <Button variant="link" className="chip mr-1 text-xs" onClick={() => onChange(preset)}>
          Apply preset
        </Button>
      )}
      <ViewSwitch
        titles={["Form", "JSON Schema"]}
        showsForm={showsForm}
        formFits={fields !== null}
        onChange={(form) => setWantsJson(!form)}
      />
    </>
  );
  return (
    <SettingField of={props} aside={views} hint={value === undefined ? setting.description : null}>
      {showsForm ? (
        <FieldsForm fields={fields} onChange={setFields} />
      ) : (
        <CodeEditor
          label="JSON Schema"
          className="control min-h-28 font-mono text-xs"
          extension={language}
          value={text}
          onChange={setText}
        />
      )}
    </SettingField>
  );
}
