import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { call } from "@/api/commands";
import type { Choices, ReviewLine } from "@/api/types";
import { Button } from "@/components/Button";
import { facts } from "@/lib/format";
import { ModelPicker } from "@/settings/ModelPicker";

type Props = { line: ReviewLine; choices: Choices; onChange: (choices: Choices) => void };

/** One thing that an import would do, with a way to put the user's own file or model in its place. */
export function NeedLine(props: Props): ReactNode {
  const { title, insteadOf, nodes, warnings } = props.line;
  return (
    <div className="flex items-start gap-3">
      <div className="min-w-0 flex-1">
        <p className="select-text">
          <span className="mr-2 font-medium">{title}</span>{" "}
          <span className="text-xs text-muted">{facts(named(nodes), insteadOf && `in place of ${insteadOf}`)}</span>
        </p>
        {warnings.map((warning) => (
          <p key={warning} className="flex gap-1 text-xs text-warn">
            <TriangleAlert className="mt-px" />
            {warning}
          </p>
        ))}
      </div>
      <Chooser {...props} />
    </div>
  );
}

function named(nodes: string[]): string {
  return nodes.length > 3 ? `${nodes.slice(0, 2).join(", ")} and ${nodes.length - 2} more` : nodes.join(", ");
}

function Chooser({ line: { need, title, isFolder }, choices, onChange }: Props): ReactNode {
  if (need.type === "model") {
    return (
      <div className="-my-1 w-26 shrink-0">
        <ModelPicker
          builtIn
          label={`Choose a model in place of ${title}`}
          prompt="Change"
          value={null}
          onChange={(id) => id && onChange({ ...choices, models: { ...choices.models, [need.name]: id } })}
        />
      </div>
    );
  }
  if (need.type !== "read" && need.type !== "write") return null;
  const choose = async (): Promise<void> => {
    const purpose = need.type === "write" ? "save" : isFolder ? "folder" : "open";
    // Only the name is passed on, since a dialog would look at a folder that has not been allowed.
    const path = await call("choose_file", { purpose, current: need.name.split(/[\\/]/).at(-1) ?? null });
    if (path !== null) onChange({ ...choices, files: { ...choices.files, [need.name]: path } });
  };
  return (
    <Button className="-my-1 w-26" aria-label={`Choose another in place of ${title}`} onClick={choose}>
      Choose…
    </Button>
  );
}
