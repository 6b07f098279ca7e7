import { json } from "@codemirror/lang-json";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/Button";
import { useDraft } from "@/lib/useDraft";
import { CodeEditor } from "../CodeEditor";
import { SettingField } from "../SettingField";
import type { WidgetProps } from "../settings";
import { FieldsForm } from "./FieldsForm";
import { fromJsonText, toFields, toJsonText, toSchema } from "./fields";

const language = json();

export function OutputSchemaWidget(props: WidgetProps): ReactNode {
  const { setting, value, onChange } = props;
  const [fields, setFields] = useDraft(value, onChange, toFields, (draft) => toSchema(draft ?? [], value));
  const [text, setText] = useDraft(value, onChange, toJsonText, fromJsonText);
  const [wantsJson, setWantsJson] = useState(fields === null);
  const showsForm = fields !== null && !wantsJson;

  const pressed = "aria-pressed:font-medium aria-pressed:text-ink";
  const views = (
    <>
      <Button
        variant="link"
        className={pressed}
        aria-pressed={showsForm}
        disabled={fields === null}
        onClick={() => setWantsJson(false)}
      >
        Form
      </Button>
      ·
      <Button variant="link" className={pressed} aria-pressed={!showsForm} onClick={() => setWantsJson(true)}>
        JSON Schema
      </Button>
    </>
  );
  return (
    <SettingField of={props} aside={views} hint={value === undefined ? setting.description : null}>
      {showsForm ? (
        <FieldsForm fields={fields} onChange={setFields} />
      ) : (
        <CodeEditor
          label="JSON Schema"
          className="min-h-30 font-mono text-xs"
          extension={language}
          value={text}
          onChange={setText}
        />
      )}
    </SettingField>
  );
}
