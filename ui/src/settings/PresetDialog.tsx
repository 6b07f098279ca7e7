import { type ReactNode, useState } from "react";
import { call } from "@/api/commands";
import type { Preset } from "@/api/types";
import { Field } from "@/components/Field";
import { NumberInput, TextArea, TextInput } from "@/components/inputs";
import { ModelPicker } from "./ModelPicker";
import { newPresetId } from "./presets";
import { SettingsForm } from "./SettingsForm";

const BLANK: Preset = { id: "", name: "", modelId: null, instructions: "", temperature: null };

type Props = { editing: Preset | null; onSaved?: (id: string) => void; onClose: () => void };

export function PresetDialog({ editing, onSaved, onClose }: Props): ReactNode {
  const [preset, setPreset] = useState(editing ?? BLANK);
  const change = (part: Partial<Preset>): void => setPreset({ ...preset, ...part });
  const save = async (): Promise<void> => {
    const id = editing?.id ?? newPresetId(preset.name, await call("list_presets"));
    await call("save_preset", { preset: { ...preset, id } });
    onSaved?.(id);
  };
  return (
    <SettingsForm
      title={editing ? `Edit ${editing.name}` : "New preset"}
      action="Save preset"
      save={save}
      onClose={onClose}
    >
      <Field label="Name">
        <TextInput label="Name" required value={preset.name} onChange={(name) => change({ name })} />
      </Field>
      <Field label="Model" half>
        <ModelPicker label="Model" value={preset.modelId} onChange={(modelId) => change({ modelId })} />
      </Field>
      <Field label="Temperature" half>
        <NumberInput
          label="Temperature"
          placeholder="Automatic"
          min={0}
          max={2}
          value={preset.temperature}
          onChange={(temperature) => change({ temperature })}
        />
      </Field>
      <Field label="Model for thinking" hint="Used instead by nodes that have Thinking on.">
        <ModelPicker
          label="Model for thinking"
          inherited={preset.modelId}
          value={preset.thinkingModelId ?? null}
          onChange={(id) => change({ thinkingModelId: id ?? undefined })}
        />
      </Field>
      <Field label="Instructions" hint="Sent ahead of the prompt of every node that uses this preset.">
        <TextArea
          label="Instructions"
          rows={6}
          value={preset.instructions}
          onChange={(instructions) => change({ instructions })}
        />
      </Field>
    </SettingsForm>
  );
}
