import type { ReactNode } from "react";
import type { JsonValue } from "@/api/types";
import { classes } from "@/lib/classes";
import { parseJson, toJsonText } from "@/lib/json";
import { useDraft } from "@/lib/useDraft";
import { useNodeOutline } from "@/workflow/analysis";
import { SettingField } from "../SettingField";
import type { WidgetProps } from "../settings";
import { useTemplateEditor } from "./useTemplateEditor";

export function TemplateWidget(props: WidgetProps): ReactNode {
  const { node, setting, value, onChange } = props;
  const generated = useNodeOutline(node.id)?.generated[setting.name];
  const oneLine = setting.widget === "line";
  const fromText = (text: string): JsonValue | undefined => {
    const parsed = setting.structured ? parseJson(text) : undefined;
    return typeof parsed === "object" && parsed !== null ? parsed : text || undefined;
  };
  const [text, setText] = useDraft(value, onChange, toJsonText, fromText);
  const { editor, picker } = useTemplateEditor({
    node: node.id,
    label: setting.title,
    hint: `${setting.required || oneLine ? "" : "The whole row, if left empty. "}Type {{ to insert a column.`,
    oneLine,
    className: classes("control", !oneLine && (setting.required ? "min-h-28" : "min-h-14")),
    value: text,
    onChange: setText,
  });

  return (
    <SettingField
      of={props}
      hint={value === undefined && (setting.required || oneLine) ? undefined : null}
      aside={picker}
    >
      {generated !== undefined && (
        <details className="passage max-h-44 overflow-y-auto bg-sunken text-xs text-muted">
          <summary className="cursor-default">Written by the preset, and sent ahead of your text</summary>
          {toJsonText(generated)}
        </details>
      )}
      {editor}
    </SettingField>
  );
}
