import type { ReactNode } from "react";
import { useCommand } from "@/api/queries";
import { PickerButton, Popover } from "@/components/Popover";
import { type Item, SearchList } from "@/components/SearchList";
import { asText } from "@/lib/json";
import { editPreset } from "@/settings/dialogs";
import { isEditable } from "@/settings/presets";
import { SettingField } from "../SettingField";
import type { WidgetProps } from "../settings";

export function AgentWidget(props: WidgetProps): ReactNode {
  const { setting, value, onChange } = props;
  const presets = useCommand("list_presets").data ?? [];
  const chosen = value === undefined ? presets[0] : presets.find(({ id }) => id === value);
  const items = presets.map(
    ({ id, name, modelId }): Item => ({
      key: id,
      label: name,
      note: modelId ?? undefined,
      group: "Presets",
      pick: () => onChange(id),
    }),
  );
  items.push({ key: "new", label: "New preset…", group: "Manage", pick: () => editPreset(null, onChange) });
  if (chosen && isEditable(chosen))
    items.push({ key: "edit", label: `Edit ${chosen.name}…`, group: "Manage", pick: () => editPreset(chosen) });

  return (
    <SettingField of={props} hint={null}>
      <Popover
        trigger={
          <PickerButton aria-label={setting.title} title={setting.description}>
            {chosen?.name ?? asText(value)}
          </PickerButton>
        }
      >
        {(close) => <SearchList label="Search presets" items={items} onPicked={close} />}
      </Popover>
    </SettingField>
  );
}
