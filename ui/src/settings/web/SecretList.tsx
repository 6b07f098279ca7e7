import { type ReactNode, useState } from "react";
import { call } from "@/api/commands";
import { useCommand } from "@/api/queries";
import type { NamedSecret } from "@/api/types";
import { Field } from "@/components/Field";
import { Checkbox, TextInput } from "@/components/inputs";
import { facts } from "@/lib/format";
import { SettingsForm } from "../SettingsForm";
import { type EditProps, NamedList, requireUnused } from "./NamedList";

export function SecretList(): ReactNode {
  return (
    <NamedList
      title="Secrets"
      noun="secret"
      hint="Tokens and passwords for web requests. Each is sent only to its own hosts, and cannot be read back."
      items={useCommand("list_secrets").data}
      detail={({ hosts, variable }) => facts(hosts.join(", "), variable ? `$${variable}` : "In the keychain")}
      remove={(name) => call("delete_secret", { name })}
      Editor={SecretDialog}
    />
  );
}

function SecretDialog({ editing, onClose }: EditProps<NamedSecret>): ReactNode {
  const [name, setName] = useState(editing?.name ?? "");
  const [hosts, setHosts] = useState(editing?.hosts.join(", ") ?? "");
  const [variable, setVariable] = useState(editing?.variable ?? null);
  const [value, setValue] = useState("");
  const isStored = editing?.variable === null;
  const save = async (): Promise<void> => {
    if (!editing) requireUnused(name, await call("list_secrets"));
    const secret = { name, hosts: hosts.split(/[\s,]+/).filter(Boolean), variable };
    await call("save_secret", { secret, value: variable === null ? value : null });
  };
  return (
    <SettingsForm title={editing ? `Edit ${name}` : "New secret"} action="Save secret" save={save} onClose={onClose}>
      <Field label="Name" hint={`A request refers to it as {{ secrets.${name || "name"} }}.`}>
        <TextInput label="Name" required readOnly={editing !== null} value={name} onChange={setName} />
      </Field>
      <Field label="Hosts" hint="It is sent to these and no others, even by a redirect.">
        <TextInput
          label="Hosts"
          required
          placeholder="api.example.com, *.example.org"
          value={hosts}
          onChange={setHosts}
        />
      </Field>
      <Field label="Value">
        {variable === null ? (
          <TextInput
            type="password"
            label="Value"
            required={!isStored}
            placeholder={isStored ? "Leave empty to keep the stored value" : "Kept in this computer's keychain"}
            value={value}
            onChange={setValue}
          />
        ) : (
          <TextInput
            label="Environment variable"
            required
            placeholder="CRM_TOKEN"
            value={variable}
            onChange={setVariable}
          />
        )}
        <Checkbox
          label="Read it from an environment variable"
          value={variable !== null}
          onChange={(on) => setVariable(on ? "" : null)}
        />
      </Field>
    </SettingsForm>
  );
}
