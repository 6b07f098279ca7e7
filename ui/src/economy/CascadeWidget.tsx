import type { ReactNode } from "react";
import { FORM_GRID } from "@/components/Field";
import { Segmented } from "@/components/Segmented";
import { Select } from "@/components/Select";
import { SettingField } from "@/forms/SettingField";
import type { Setting, WidgetProps } from "@/forms/settings";
import { SWITCH } from "@/forms/widgets/basic";
import { percent } from "@/lib/format";
import { asText, isObject, withKey } from "@/lib/json";
import { ModelPicker } from "@/settings/ModelPicker";
import { useAnalysis } from "@/workflow/analysis";
import { AgreementButton } from "./AgreementButton";

const SHARES = [0.9, 0.95, 0.98, 0.99];

/** A cascade is on for as long as it has a value, even an empty one. */
export function CascadeWidget(props: WidgetProps): ReactNode {
  const { node, setting, value, onChange } = props;
  const last = useAnalysis((state) => state.preview?.lastRun?.nodes[node.id]?.cascade);
  if (value === undefined && !setting.kinds.includes(node.kind)) return null;
  const values = isObject(value) ? value : {};
  const propsOf = (field: Setting): WidgetProps => ({
    node,
    setting: { ...field, name: `${setting.name}.${field.name}` },
    value: values[field.name],
    onChange: (inner) => onChange(withKey(values, field.name, inner)),
  });
  return (
    <>
      <SettingField of={props}>
        <div className="flex items-center gap-3">
          <Segmented
            label={setting.title}
            choices={SWITCH}
            value={value !== undefined}
            onChange={(isOn) => onChange(isOn ? {} : undefined)}
          />
          {last && value !== undefined && <AgreementButton label="How the last run went…" report={last} />}
        </div>
      </SettingField>
      {value !== undefined && (
        <div className={`${FORM_GRID} col-span-full border-l-2 pl-3`}>
          {setting.fields.map((field) => {
            const Widget = field.name === "modelId" ? Stage : Share;
            return <Widget key={field.name} {...propsOf(field)} />;
          })}
        </div>
      )}
    </>
  );
}

function Share(props: WidgetProps): ReactNode {
  const { setting, value, onChange } = props;
  const chosen = Number(value ?? setting.default);
  const choices = [...new Set([...SHARES, chosen])].sort().map((share) => ({ value: share, label: percent(share, 3) }));
  return (
    <SettingField of={props}>
      <Select label={setting.title} choices={choices} value={chosen} onChange={onChange} />
    </SettingField>
  );
}

function Stage(props: WidgetProps): ReactNode {
  const { setting, value, onChange } = props;
  return (
    <SettingField
      of={props}
      hint="A built-in model is free: it learns from this node's own answers, on this computer. Or choose a cheaper model."
    >
      <ModelPicker
        builtIn
        label={setting.title}
        inherited={asText(setting.default)}
        value={asText(value) || null}
        onChange={(id) => onChange(id ?? undefined)}
      />
    </SettingField>
  );
}
