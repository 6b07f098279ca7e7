import { X } from "lucide-react";
import type { ReactNode } from "react";
import { useCommand } from "@/api/queries";
import { IconButton } from "@/components/Button";
import { asList, asText } from "@/lib/json";
import { ModelPicker } from "@/settings/ModelPicker";
import { kindOf } from "@/workflow/document";
import { SettingField } from "../SettingField";
import type { WidgetProps } from "../settings";

const MOST_MODELS = 3;

export function ModelWidget(props: WidgetProps): ReactNode {
  const { node, setting, value, onChange } = props;
  const preset = useCommand("list_presets").data?.find(({ id }) => id === node.config.agentId);
  // A role that has no model is played by the node's.
  const ownModel = setting.name !== "modelId" && asText(node.config.modelId);
  return (
    <SettingField of={props} hint={null}>
      <ModelPicker
        label={setting.title}
        builtIn={kindOf(node)?.builtIn}
        inherited={ownModel || (node.config.thinking === true && preset?.thinkingModelId) || preset?.modelId}
        value={asText(value) || null}
        onChange={(id) => onChange(id ?? undefined)}
      />
    </SettingField>
  );
}

export function ModelsWidget(props: WidgetProps): ReactNode {
  const { setting, value, onChange } = props;
  const models = [...new Set(asList(value).map(asText))];
  const put = (index: number, id: string | null): void => {
    const next = models.toSpliced(index, 1, ...(id === null ? [] : [id]));
    onChange(next.length > 0 ? next : undefined);
  };
  return (
    <SettingField of={props}>
      {models.map((id, index) => (
        <div key={id} className="flex items-center gap-1">
          <ModelPicker
            label={`${setting.title} ${index + 1}`}
            prompt="Choose a model"
            value={id}
            onChange={(next) => put(index, next)}
          />
          <IconButton icon={X} label={`Remove ${id}`} onClick={() => put(index, null)} />
        </div>
      ))}
      {models.length < MOST_MODELS && (
        <ModelPicker
          label={`Add to ${setting.title}`}
          prompt="Add a model"
          value={null}
          onChange={(id) => put(models.length, id)}
        />
      )}
    </SettingField>
  );
}
