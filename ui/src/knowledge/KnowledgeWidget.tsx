import type { ReactNode } from "react";
import { PickerButton, Popover } from "@/components/Popover";
import { type Item, SearchList } from "@/components/SearchList";
import { SettingField } from "@/forms/SettingField";
import type { WidgetProps } from "@/forms/settings";
import { asText } from "@/lib/json";
import { useDownloadNote } from "./BaseView";
import { baseFromChosenFolder, sizeOf, useBases } from "./bases";

export function KnowledgeWidget(props: WidgetProps): ReactNode {
  const { setting, value, onChange } = props;
  const bases = useBases().data ?? [];
  const name = asText(value);
  const chosen = bases.find((base) => base.name.toLowerCase() === name.toLowerCase());
  const download = useDownloadNote();
  const items = bases.map(
    (base): Item => ({ key: String(base.id), label: base.name, note: sizeOf(base), pick: () => onChange(base.name) }),
  );
  if (name && !setting.required) items.unshift({ key: "none", label: "None", pick: () => onChange(undefined) });
  items.push({
    key: "new",
    label: "New from a folder…",
    description: download,
    pick: () => baseFromChosenFolder().then((made) => made && onChange(made.name)),
  });
  const note = chosen?.indexing ? "indexing…" : chosen?.passages ? sizeOf(chosen) : undefined;
  return (
    <SettingField of={props} hint={chosen ? null : undefined}>
      <Popover
        trigger={
          <PickerButton aria-label={setting.title} note={note}>
            {name || (setting.required ? "Choose…" : "None")}
          </PickerButton>
        }
      >
        {(close) => <SearchList label="Search knowledge bases" items={items} onPicked={close} />}
      </Popover>
    </SettingField>
  );
}
