import { lazy, type ReactNode, useState } from "react";
import { call } from "@/api/commands";
import { useCommand } from "@/api/queries";
import type { SavedFunction } from "@/api/types";
import { Field } from "@/components/Field";
import { TextInput } from "@/components/inputs";

import { SettingsForm } from "../SettingsForm";
import { type EditProps, NamedList, requireUnused } from "./NamedList";

const ScriptEditor = lazy(async () => ({ default: (await import("@/forms/script/ScriptEditor")).ScriptEditor }));

export function FunctionList(): ReactNode {
  return (
    <NamedList
      title="Saved functions"
      noun="function"
      hint="JavaScript that any script can call. A run keeps the version that it began with."
      items={useCommand("list_functions").data}
      detail={({ code }) => code}
      remove={(name) => call("delete_function", { name })}
      Editor={FunctionDialog}
    />
  );
}

function FunctionDialog({ editing, onClose }: EditProps<SavedFunction>): ReactNode {
  const [name, setName] = useState(editing?.name ?? "");
  const [code, setCode] = useState(editing?.code ?? "");
  const save = async (): Promise<void> => {
    if (!editing) requireUnused(name, await call("list_functions"));
    await call("save_function", { saved: { name, code } });
  };
  return (
    <SettingsForm
      title={editing ? `Edit ${name}` : "New function"}
      action="Save function"
      save={save}
      onClose={onClose}
    >
      <Field label="Name" hint={`A script calls it as functions.${name || "name"}(…).`}>
        <TextInput label="Name" required readOnly={editing !== null} value={name} onChange={setName} />
      </Field>
      <Field label="Code">
        <ScriptEditor hint="(text) => text.trim()" value={code} onChange={setCode} />
      </Field>
    </SettingsForm>
  );
}
