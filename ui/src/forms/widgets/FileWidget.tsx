import type { ReactNode } from "react";
import { call } from "@/api/commands";
import { Button } from "@/components/Button";
import { TextInput } from "@/components/inputs";
import { asText } from "@/lib/json";
import { SettingField } from "../SettingField";
import type { WidgetProps } from "../settings";

const PURPOSES: Record<string, "save" | "folder"> = { saveFile: "save", openFolder: "folder" };

export function FileWidget(props: WidgetProps): ReactNode {
  const { setting, value, onChange } = props;
  const path = asText(value);
  const browse = async (): Promise<void> => {
    const chosen = await call("choose_file", {
      purpose: PURPOSES[setting.widget] ?? "open",
      current: path || null,
    });
    if (chosen !== null) onChange(chosen);
  };
  return (
    <SettingField of={props}>
      <div className="flex gap-2">
        <TextInput label={setting.title} title={path} value={path} onChange={(text) => onChange(text || undefined)} />
        <Button onClick={browse}>Browse…</Button>
      </div>
    </SettingField>
  );
}
