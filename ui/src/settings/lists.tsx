import { Pencil, Plus, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { call } from "@/api/commands";
import { useCommand } from "@/api/queries";
import type { Preset, ProviderEntry } from "@/api/types";
import { Button, IconButton } from "@/components/Button";
import { confirm } from "@/components/ConfirmDialog";
import { Field } from "@/components/Field";
import { Message } from "@/components/Status";
import { facts, price } from "@/lib/format";
import { editPreset, editProvider, settingsChanged } from "./dialogs";
import { PriceListNote } from "./PriceListNote";
import { isEditable } from "./presets";
import { providerOf } from "./provider/form";

export const LIST = "divide-y rounded-lg border border-edge";

export function ProviderList(): ReactNode {
  const { data: providers, error } = useCommand("list_providers");
  const add = (
    <Button onClick={() => editProvider(null)}>
      <Plus />
      Connect a provider
    </Button>
  );
  return (
    <Field label="Providers" aside={add}>
      {error && <Message tone="bad">{error.message}</Message>}
      <ul className={LIST}>
        {providers?.map((entry) => (
          <Line
            key={entry.name}
            name={entry.name}
            detail={facts(entry.model, price(entry.effectivePrice), entry.baseUrl)}
          >
            {entry.isDefault ? (
              <span className="chip mr-2 text-xs">Default</span>
            ) : (
              <Button
                variant="quiet"
                onClick={() => call("set_default_provider", { name: entry.name }).then(settingsChanged)}
              >
                Make default
              </Button>
            )}
            <IconButton icon={Pencil} label={`Edit ${entry.name}`} onClick={() => editProvider(providerOf(entry))} />
            <IconButton icon={Trash2} label={`Delete ${entry.name}`} onClick={() => deleteProvider(entry)} />
          </Line>
        ))}
        {providers?.length === 0 && (
          <li className="p-4 text-center text-muted">
            AI steps need a model. Connect one on this computer or in the cloud.
          </li>
        )}
      </ul>
      <PriceListNote />
    </Field>
  );
}

export function PresetList(): ReactNode {
  const { data: presets, error } = useCommand("list_presets");
  const add = (
    <Button onClick={() => editPreset(null)}>
      <Plus />
      New preset
    </Button>
  );
  return (
    <Field label="Presets" aside={add} hint="A model and standing instructions, to choose as the agent of any AI step.">
      {error && <Message tone="bad">{error.message}</Message>}
      <ul className={LIST}>
        {presets?.map((preset) => (
          <Line
            key={preset.id}
            name={preset.name}
            detail={facts(preset.modelId ?? "The default provider's model", preset.instructions)}
          >
            {isEditable(preset) && (
              <>
                <IconButton icon={Pencil} label={`Edit ${preset.name}`} onClick={() => editPreset(preset)} />
                <IconButton icon={Trash2} label={`Delete ${preset.name}`} onClick={() => deletePreset(preset)} />
              </>
            )}
          </Line>
        ))}
      </ul>
    </Field>
  );
}

export function Line({ name, detail, children }: { name: string; detail: string; children: ReactNode }): ReactNode {
  return (
    <li className="flex items-center px-3 py-2">
      <div className="min-w-0 flex-1">
        <p className="truncate font-medium">{name}</p>
        <p className="truncate text-muted">{detail}</p>
      </div>
      {children}
    </li>
  );
}

async function deleteProvider({ name }: ProviderEntry): Promise<void> {
  const body = "Its key is removed from the keychain, and nodes that use it will need another model.";
  if (await confirm({ title: `Delete ${name}?`, body, action: "Delete" }))
    await call("delete_provider", { name }).then(settingsChanged);
}

async function deletePreset({ id, name }: Preset): Promise<void> {
  const body = "Nodes that use it will need another agent.";
  if (await confirm({ title: `Delete ${name}?`, body, action: "Delete" }))
    await call("delete_preset", { id }).then(settingsChanged);
}
