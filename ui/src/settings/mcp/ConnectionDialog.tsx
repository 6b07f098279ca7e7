import { type ReactNode, useState } from "react";
import { call } from "@/api/commands";
import type { McpEntry } from "@/api/types";
import { Field } from "@/components/Field";
import { NumberInput, TextArea, TextInput } from "@/components/inputs";
import { type Choice, Segmented } from "@/components/Segmented";
import { SettingsForm } from "../SettingsForm";
import { type EditProps, requireUnused } from "../web/NamedList";
import { type ConnectionForm, formOf, requestOf } from "./form";
import { ValueList } from "./ValueList";

const TYPES: Choice<ConnectionForm["type"]>[] = [
  { value: "program", label: "A program" },
  { value: "http", label: "An address" },
];

export function ConnectionDialog({ editing, onClose }: EditProps<McpEntry>): ReactNode {
  const [form, setForm] = useState(formOf(editing));
  const bind = <Key extends keyof ConnectionForm>(key: Key) => ({
    value: form[key],
    onChange: (value: ConnectionForm[Key]): void => setForm({ ...form, [key]: value }),
  });
  const save = async (): Promise<void> => {
    if (!editing) requireUnused(form.name, await call("list_mcp_connections"));
    await call("save_mcp_connection", requestOf(form));
  };
  const title = editing ? `Edit ${editing.name}` : "New MCP connection";
  return (
    <SettingsForm title={title} action="Test and save" working="Connecting…" save={save} onClose={onClose}>
      <Field half label="Name">
        <TextInput label="Name" required readOnly={editing !== null} placeholder="files" {...bind("name")} />
      </Field>
      <Field half label="Server">
        <Segmented label="Server" choices={TYPES} {...bind("type")} />
      </Field>
      {form.type === "program" ? (
        <>
          <Field label="Program" hint="It runs on this computer with your rights, so use only one that you trust.">
            <TextInput label="Program" required placeholder="npx" {...bind("program")} />
          </Field>
          <Field label="Arguments" aside="One on each line">
            <TextArea label="Arguments" rows={3} spellCheck={false} {...bind("arguments")} />
          </Field>
          <ValueList title="Environment variables" noun="variable" firstName="" mayBePlain {...bind("variables")} />
        </>
      ) : (
        <>
          <Field label="Address">
            <TextInput label="Address" required placeholder="https://example.com/mcp" {...bind("url")} />
          </Field>
          <ValueList title="Tokens" noun="token" firstName="Authorization" {...bind("headers")} />
        </>
      )}
      <Field half label="Seconds for one call">
        <NumberInput label="Seconds for one call" required step={1} min={1} {...bind("timeoutSeconds")} />
      </Field>
    </SettingsForm>
  );
}
