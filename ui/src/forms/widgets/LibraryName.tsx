import { ChevronDown } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/Button";
import { TextInput } from "@/components/inputs";
import { Popover } from "@/components/Popover";
import { type Item, SearchList } from "@/components/SearchList";
import { asText } from "@/lib/json";
import { SettingField } from "../SettingField";
import type { WidgetProps } from "../settings";

type Props = { of: WidgetProps; searchLabel: string; known: Omit<Item, "pick">[] };

/** A name that is typed, or picked from those in the library. */
export function LibraryName({ of, searchLabel, known }: Props): ReactNode {
  const { setting, value, onChange } = of;
  const items = known.map((item) => ({ ...item, pick: () => onChange(item.label) }));
  return (
    <SettingField of={of}>
      <div className="flex gap-2">
        <TextInput label={setting.title} value={asText(value)} onChange={(text) => onChange(text || undefined)} />
        {items.length > 0 && (
          <Popover
            align="end"
            trigger={
              <Button>
                Library
                <ChevronDown />
              </Button>
            }
          >
            {(close) => <SearchList label={searchLabel} items={items} onPicked={close} />}
          </Popover>
        )}
      </div>
    </SettingField>
  );
}
