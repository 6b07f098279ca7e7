import { type ReactNode, useState } from "react";
import { call } from "@/api/commands";
import type { Provider } from "@/api/types";
import { Button } from "@/components/Button";
import { Field } from "@/components/Field";
import { NumberInput, TextInput } from "@/components/inputs";
import { SettingsForm } from "../SettingsForm";
import { type ProviderForm, toConnection, toForm } from "./form";
import { KeyField } from "./KeyField";
import { ModelField } from "./ModelField";

const LOCAL_SERVERS = [
  { label: "llama.cpp", name: "llama-cpp", baseUrl: "http://localhost:8080/v1" },
  { label: "Ollama", name: "ollama", baseUrl: "http://localhost:11434/v1" },
  { label: "LM Studio", name: "lm-studio", baseUrl: "http://localhost:1234/v1" },
];

export function ProviderDialog({ editing, onClose }: { editing: Provider | null; onClose: () => void }): ReactNode {
  const [form, setForm] = useState(() => toForm(editing));
  const change = (part: Partial<ProviderForm>): void => setForm((old) => ({ ...old, ...part }));
  const priced = form.inputPrice !== null || form.outputPrice !== null;
  const namedByUser = editing !== null || (form.name !== "" && !LOCAL_SERVERS.some(({ name }) => name === form.name));

  const save = async (): Promise<void> => {
    const connection = toConnection(form);
    // Saving goes by name, so a new provider would silently replace an old one.
    const taken = !editing && (await call("list_providers")).some(({ name }) => name === connection.provider.name);
    if (taken)
      throw new Error(`A provider named ${connection.provider.name} is connected already. Choose another name.`);
    await call("save_provider", connection);
  };
  const quickChoices = LOCAL_SERVERS.map(({ label, name, baseUrl }) => (
    <Button
      key={name}
      variant="link"
      className="chip text-xs"
      onClick={() => change(namedByUser ? { baseUrl } : { name, baseUrl })}
    >
      {label}
    </Button>
  ));

  return (
    <SettingsForm
      title={editing ? `Edit ${editing.name}` : "Connect a provider"}
      action={editing ? "Save" : "Connect"}
      save={save}
      onClose={onClose}
    >
      <Field label="Name">
        <TextInput
          label="Name"
          placeholder="What workflows will call it, such as office"
          required
          disabled={editing !== null}
          value={form.name}
          onChange={(name) => change({ name })}
        />
      </Field>
      <Field label="Base URL" aside={quickChoices}>
        <TextInput
          label="Base URL"
          placeholder="Any OpenAI-compatible address, ending in /v1"
          required
          value={form.baseUrl}
          onChange={(baseUrl) => change({ baseUrl })}
        />
      </Field>
      <KeyField form={form} onChange={change} />
      <ModelField form={form} onChange={change} />
      <Field label="Price" aside="optional" hint="Dollars per million tokens." half>
        <div className="flex gap-2">
          <NumberInput
            label="Input price"
            placeholder="In"
            min={0}
            required={priced}
            value={form.inputPrice}
            onChange={(inputPrice) => change({ inputPrice })}
          />
          <NumberInput
            label="Output price"
            placeholder="Out"
            min={0}
            required={priced}
            value={form.outputPrice}
            onChange={(outputPrice) => change({ outputPrice })}
          />
        </div>
      </Field>
      <Field label="Calls at once" aside="optional" hint="The most that Rowmill will send." half>
        <NumberInput
          label="Calls at once"
          placeholder="Automatic"
          min={1}
          step={1}
          value={form.concurrency}
          onChange={(concurrency) => change({ concurrency })}
        />
      </Field>
    </SettingsForm>
  );
}
