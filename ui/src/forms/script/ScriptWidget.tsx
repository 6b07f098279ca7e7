import { type ReactNode, useMemo } from "react";
import { asText } from "@/lib/json";
import { useNodeOutline } from "@/workflow/analysis";
import { SettingField } from "../SettingField";
import type { WidgetProps } from "../settings";
import { ScriptEditor } from "./ScriptEditor";

/** What a template can name, and a script cannot. */
const TEMPLATES_ONLY = /^(outputs|ctx|now)[.[]/;

export function ScriptWidget(props: WidgetProps): ReactNode {
  const { node, setting, value, onChange } = props;
  const outline = useNodeOutline(node.id);
  const variables = outline?.variables;
  const names = useMemo(
    () => variables?.map(({ expression }) => expression).filter((name) => !TEMPLATES_ONLY.test(name)),
    [variables],
  );
  return (
    <SettingField of={props}>
      <ScriptEditor
        hint={asText(outline?.generated[setting.name])}
        names={names}
        value={asText(value)}
        onChange={(code) => onChange(code || undefined)}
      />
    </SettingField>
  );
}
