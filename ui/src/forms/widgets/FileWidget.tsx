import type { ReactNode } from "react";
import { call } from "@/api/commands";
import { Button } from "@/components/Button";
import { TextInput } from "@/components/inputs";
import { asText } from "@/lib/json";
import { useAnalysis } from "@/workflow/analysis";
import { useWorkflow } from "@/workflow/document";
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
  // A long path is cut off before its end, which is the part that matters.
  const lastPart = /[\\/]([^\\/]+)$/.exec(path)?.[1];
  const aside = (
    <>
      <span className="truncate">{lastPart}</span>
      {setting.widget === "saveFile" && (path ? <OpenWritten {...props} /> : <UsualName {...props} />)}
    </>
  );
  return (
    <SettingField of={props} aside={aside}>
      <div className="flex gap-2">
        <TextInput label={setting.title} title={path} value={path} onChange={(text) => onChange(text || undefined)} />
        <Button onClick={browse}>Browse…</Button>
      </div>
    </SettingField>
  );
}

function UsualName({ onChange }: WidgetProps): ReactNode {
  const name = `${useWorkflow()
    .name.replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim()} results.xlsx`.trim();
  return (
    <Button variant="link" className="chip min-w-0 shrink! text-xs" onClick={() => onChange(name)}>
      <span className="truncate">Use {name}</span>
    </Button>
  );
}

function OpenWritten({ node }: WidgetProps): ReactNode {
  const lastRun = useAnalysis((state) => state.preview?.lastRun);
  const written = lastRun?.nodes[node.id]?.written;
  if (!lastRun || !written) return null;
  const open = (): Promise<null> => call("open_written", { run: lastRun.run, node: node.id });
  return (
    <Button variant="link" className="chip text-xs" title={written} onClick={open}>
      Open the last result
    </Button>
  );
}
