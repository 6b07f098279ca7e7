import { ChevronDown } from "lucide-react";
import type { ReactNode } from "react";
import { useCommand } from "@/api/queries";
import { Button } from "@/components/Button";
import { TextInput } from "@/components/inputs";
import { Popover } from "@/components/Popover";
import { SearchList } from "@/components/SearchList";
import { plural } from "@/lib/format";
import { asText } from "@/lib/json";
import { useWorkflowId } from "@/workflow/document";
import { SettingField } from "../SettingField";
import type { WidgetProps } from "../settings";

export function WorkflowWidget(props: WidgetProps): ReactNode {
  const { setting, value, onChange } = props;
  const own = useWorkflowId();
  const items = (useCommand("list_workflows").data ?? [])
    .filter(({ id }) => id !== own)
    .map(({ id, name, nodes }) => ({
      key: String(id),
      label: name,
      note: plural(nodes, "node"),
      pick: () => onChange(name),
    }));
  return (
    <SettingField of={props}>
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
            {(close) => <SearchList label="Search workflows" items={items} onPicked={close} />}
          </Popover>
        )}
      </div>
    </SettingField>
  );
}
