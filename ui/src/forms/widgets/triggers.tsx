import { ToggleGroup } from "radix-ui";
import type { ReactNode } from "react";
import type { JsonValue } from "@/api/types";
import { Select } from "@/components/Select";
import { asList, asText, isObject } from "@/lib/json";
import { humanise } from "@/lib/names";
import { useNodeOutline } from "@/workflow/analysis";
import { SettingField } from "../SettingField";
import type { WidgetProps } from "../settings";

const DAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

export function WeekdaysWidget(props: WidgetProps): ReactNode {
  const { setting, value, onChange } = props;
  return (
    <SettingField of={props}>
      <ToggleGroup.Root
        type="multiple"
        aria-label="Days of the week"
        className="flex gap-1"
        value={asList(value ?? setting.default).map(asText)}
        onValueChange={(days) => onChange(DAYS.filter((day) => days.includes(day)))}
      >
        {DAYS.map((day) => (
          <ToggleGroup.Item
            key={day}
            value={day}
            aria-label={humanise(day)}
            className="h-8 max-w-14 min-w-0 flex-1 rounded-md border border-edge hover:bg-sunken aria-pressed:border-accent aria-pressed:bg-accent-soft aria-pressed:font-semibold aria-pressed:text-accent"
          >
            {humanise(day).slice(0, 3)}
          </ToggleGroup.Item>
        ))}
      </ToggleGroup.Root>
    </SettingField>
  );
}

/** One of the choices that the node's check offers for this setting. With none to offer, there is no field. */
export function OfferedWidget(props: WidgetProps): ReactNode {
  const { node, setting, value, onChange } = props;
  const offered = useNodeOutline(node.id)?.generated[setting.name];
  if (offered === undefined && value === undefined) return null;
  const choices = asList(offered)
    .filter(isObject)
    .map((choice) => ({ value: choice.value, label: asText(choice.label) }));
  return (
    <SettingField of={props}>
      <Select<JsonValue | undefined>
        label={setting.title}
        placeholder={asText(value) || "Choose…"}
        choices={choices}
        value={value}
        onChange={onChange}
      />
    </SettingField>
  );
}
