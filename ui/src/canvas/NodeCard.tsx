import type { ReactNode } from "react";
import type { NodeId } from "@/api/types";
import { classes } from "@/lib/classes";
import { range } from "@/lib/numbers";
import { useNodeOutline } from "@/workflow/analysis";
import { CategoryIcon } from "@/workflow/CategoryIcon";
import { kindOf, useNode } from "@/workflow/document";
import { NODE_SIZE } from "@/workflow/layout";
import { titleOf } from "@/workflow/nodes";
import { MAIN } from "@/workflow/wires";
import { Port } from "./flow/Port";
import { NodeFooter } from "./NodeFooter";

export function NodeCard({ id, selected }: { id: NodeId; selected: boolean }): ReactNode {
  const node = useNode(id);
  const summary = useNodeOutline(id)?.summary;
  if (!node) return null;
  const kind = kindOf(node);
  const inputs = kind?.inputs.map(({ name }) => name) ?? [];
  const outputs = kind?.outputs ?? [];
  const [sideInputs, sideOutputs] = [inputs.filter((port) => port !== MAIN), outputs.filter((port) => port !== MAIN)];

  return (
    <div
      style={{ width: NODE_SIZE.width }}
      className={classes(
        "rounded-[10px] border bg-surface",
        selected ? "border-accent ring-3 ring-accent/20" : "border-edge shadow-card",
      )}
    >
      <div className="relative flex h-13 items-center gap-2.5 px-2.5">
        {inputs.includes(MAIN) && <Port side="input" name={MAIN} />}
        <CategoryIcon category={kind?.category} />
        <div className="min-w-0">
          <div className="truncate font-semibold">{titleOf(node)}</div>
          <div className="truncate text-xs text-muted" title={summary}>
            {summary || (kind?.title ?? node.kind)}
          </div>
        </div>
        {outputs.includes(MAIN) && <Port side="output" name={MAIN} />}
      </div>
      {range(0, Math.max(sideInputs.length, sideOutputs.length)).map((line) => (
        <div key={line} className="relative -top-1.5 flex h-4.5 items-center justify-between px-2.5 text-xs text-muted">
          <span>{sideInputs[line]}</span>
          <span>{sideOutputs[line]}</span>
          {sideInputs[line] && <Port side="input" name={sideInputs[line]} />}
          {sideOutputs[line] && <Port side="output" name={sideOutputs[line]} />}
        </div>
      ))}
      <NodeFooter id={id} />
    </div>
  );
}
