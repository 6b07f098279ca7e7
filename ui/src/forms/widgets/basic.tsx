import type { ReactNode } from "react";
import type { JsonValue } from "@/api/types";
import { NumberInput, TextArea, TextInput } from "@/components/inputs";
import { type Choice, Segmented } from "@/components/Segmented";
import { Select } from "@/components/Select";
import { asText } from "@/lib/json";
import { kindOf } from "@/workflow/document";
import { useColumnsAt, useOutputs } from "@/workflow/ports";
import { MAIN } from "@/workflow/wires";
import { SettingField } from "../SettingField";
import type { WidgetProps } from "../settings";

const MOST_SEGMENTS = 4;
export const SWITCH = [
  { value: false, label: "Off" },
  { value: true, label: "On" },
];

export function TextWidget(props: WidgetProps): ReactNode {
  const { setting, value, onChange } = props;
  return (
    <SettingField of={props}>
      <TextInput
        label={setting.title}
        placeholder={asText(setting.default)}
        value={asText(value)}
        onChange={(text) => onChange(text || undefined)}
      />
    </SettingField>
  );
}

export function TextAreaWidget(props: WidgetProps): ReactNode {
  const { setting, value, onChange } = props;
  return (
    <SettingField of={props}>
      <TextArea label={setting.title} value={asText(value)} onChange={(text) => onChange(text || undefined)} />
    </SettingField>
  );
}

export function NumberWidget(props: WidgetProps): ReactNode {
  const { setting, value, onChange } = props;
  return (
    <SettingField of={props}>
      <NumberInput
        label={setting.title}
        placeholder={asText(setting.default) || "Automatic"}
        min={setting.minimum}
        max={setting.maximum}
        value={typeof value === "number" ? value : null}
        onChange={(number) => onChange(number ?? undefined)}
      />
    </SettingField>
  );
}

export function BooleanWidget(props: WidgetProps): ReactNode {
  const { setting, value, onChange } = props;
  return (
    <SettingField of={props}>
      <Segmented
        label={setting.title}
        choices={SWITCH}
        value={(value ?? setting.default) === true}
        onChange={onChange}
      />
    </SettingField>
  );
}

export function ChoiceWidget(props: WidgetProps): ReactNode {
  const { setting, value, onChange } = props;
  const optional = setting.default === undefined;
  const choices: Choice<JsonValue | undefined>[] = optional
    ? [{ value: undefined, label: "Automatic" }, ...setting.choices]
    : setting.choices;
  const Control = optional || setting.half || choices.length > MOST_SEGMENTS ? Select : Segmented;
  return (
    <SettingField of={props}>
      <Control label={setting.title} choices={choices} value={value ?? setting.default} onChange={onChange} />
    </SettingField>
  );
}

export function ColumnWidget(props: WidgetProps): ReactNode {
  const { node, setting, value, onChange } = props;
  const columns = useColumnsAt({ node: node.id, port: MAIN });
  const choices = [{ value: undefined, label: "None" }, ...columns.map(({ name }) => ({ value: name, label: name }))];
  return (
    <SettingField of={props}>
      <Select<JsonValue | undefined> label={setting.title} choices={choices} value={value} onChange={onChange} />
    </SettingField>
  );
}

/** One of the branches that the user gave the node. */
export function BranchWidget(props: WidgetProps): ReactNode {
  const { node, setting, value, onChange } = props;
  const branches = useOutputs(node).filter(({ port }) => !kindOf(node)?.outputs.includes(port));
  const choices = [{ value: undefined, label: "None" }, ...branches.map(({ port, label }) => ({ value: port, label }))];
  return (
    <SettingField of={props}>
      <Select<JsonValue | undefined> label={setting.title} choices={choices} value={value} onChange={onChange} />
    </SettingField>
  );
}
