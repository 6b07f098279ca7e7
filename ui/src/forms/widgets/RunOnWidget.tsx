import type { ReactNode } from "react";
import type { JsonValue, NodePreview } from "@/api/types";
import { Segmented } from "@/components/Segmented";
import { count, plural, usdRange } from "@/lib/format";
import { useNodeOutline, useNodePreview } from "@/workflow/analysis";
import { SettingField } from "../SettingField";
import type { WidgetProps } from "../settings";

export function RunOnWidget(props: WidgetProps): ReactNode {
  const { node, setting, value, onChange } = props;
  const preview = useNodePreview(node.id);
  const wholeTable = useNodeOutline(node.id)?.wholeTable ?? false;
  const runOn = value ?? setting.default ?? null;
  return (
    <SettingField of={props} hint={consequence(runOn, preview, wholeTable)}>
      <Segmented
        label={setting.title}
        warn={runOn !== "all"}
        choices={setting.choices}
        value={runOn}
        onChange={onChange}
      />
    </SettingField>
  );
}

/** What this choice leaves undone, and what the whole table would cost. */
function consequence(runOn: JsonValue, preview: NodePreview | undefined, wholeTable: boolean): string | undefined {
  if (!preview?.all) return undefined;
  const { rows, notRun, all } = preview;
  const subject = wholeTable ? "The whole table" : `All ${count(rows)}`;
  if (rows === 0) return "No row reaches this node yet.";
  if (all.calls === 0)
    return notRun > 0
      ? "Its other rows have not come through the nodes before it."
      : "Every row has its answer already.";
  const price =
    all.highUsd === null ? `${subject} would cost an unknown amount.` : `${subject} would cost ${usdRange(all)}.`;
  if (runOn === "test") return `Only tests call the model. ${price}`;
  const left = typeof runOn === "number" && !wholeTable ? Math.min(notRun, rows - runOn) : 0;
  return left > 0 ? `${plural(left, "row")} will be left empty. ${price}` : price;
}
