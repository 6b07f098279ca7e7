import { type ReactNode, useState } from "react";
import { call } from "@/api/commands";
import type { Provider } from "@/api/types";
import { Field } from "@/components/Field";
import { NumberInput } from "@/components/inputs";
import { SettingsForm } from "../SettingsForm";
import { AddressFields } from "./AddressFields";
import { type ProviderForm, toConnection, toForm } from "./form";
import { KeyField } from "./KeyField";
import { LocalServers } from "./LocalServers";
import { ModelField } from "./ModelField";

export function ProviderDialog({ editing, onClose }: { editing: Provider | null; onClose: () => void }): ReactNode {
  const [form, setForm] = useState(() => toForm(editing));
  const change = (part: Partial<ProviderForm>): void => setForm((old) => ({ ...old, ...part }));
  const priced = form.inputPrice !== null || form.outputPrice !== null;

  const save = async (): Promise<void> => {
    const connection = toConnection(form);
    // Saving goes by name, so a new provider would silently replace an old one.
    const taken = !editing && (await call("list_providers")).some(({ name }) => name === connection.provider.name);
    if (taken)
      throw new Error(`A provider named ${connection.provider.name} is connected already. Choose another name.`);
    await call("save_provider", connection);
  };

  return (
    <SettingsForm
      title={editing ? `Edit ${editing.name}` : "Connect a provider"}
      action={editing ? "Save" : "Connect"}
      save={save}
      onClose={onClose}
    >
      {!editing && <LocalServers onPick={(server) => setForm(toForm(server))} />}
      <AddressFields form={form} isNew={!editing} onChange={change} />
      <KeyField form={form} onChange={change} />
      <ModelField form={form} onChange={change} />
      <Field label="Price" aside="optional" hint="Overrides the published price, in dollars per million tokens." half>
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
