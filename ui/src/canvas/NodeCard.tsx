import type { ReactNode } from "react";
import { useShallow } from "zustand/react/shallow";
import type { NodeId } from "@/api/types";
import { classes } from "@/lib/classes";
import { range } from "@/lib/numbers";
import { useAnalysis, useNodeOutline } from "@/workflow/analysis";
import { CategoryIcon } from "@/workflow/CategoryIcon";
import { kindOf, useDocument, useNode } from "@/workflow/document";
import { NODE_SIZE } from "@/workflow/layout";
import { titleOf } from "@/workflow/nodes";
import { useOutputs } from "@/workflow/ports";
import { MAIN, wiredOutputs } from "@/workflow/wires";
import { Port, usePortLayout } from "./flow/Port";
import { NodeFooter } from "./NodeFooter";

export function NodeCard({ id, selected }: { id: NodeId; selected: boolean }): ReactNode {
  const node = useNode(id);
  const kind = kindOf(node);
  const summary = useNodeOutline(id)?.summary;
  const trialNotes = useAnalysis((state) => state.trial?.nodes[id]?.notes);
  const inputs = kind?.inputs.map(({ name }) => name) ?? [];
  const offered = useOutputs(node);
  // A wire whose port has gone stays in sight, so that it can be removed.
  const gone = useDocument(useShallow((state) => wiredOutputs(state.history.present.edges, id))).filter(
    (wired) => !offered.some(({ port }) => port === wired),
  );
  const outputs = [...offered, ...gone.map((port) => ({ port, label: port }))];
  usePortLayout(
    id,
    outputs.map(({ port }) => port),
  );
  if (!node) return null;

  const sideInputs = inputs.filter((port) => port !== MAIN);
  const sideOutputs = outputs.filter(({ port }) => port !== MAIN);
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
        {sideOutputs.length < outputs.length && <Port side="output" name={MAIN} />}
      </div>
      {range(0, Math.max(sideInputs.length, sideOutputs.length)).map((line) => {
        const [input, output] = [sideInputs[line], sideOutputs[line]];
        return (
          <div
            key={line}
            className="relative -top-1 flex items-center justify-between gap-2 px-2.5 text-xs text-muted"
            style={{ height: NODE_SIZE.portLine }}
          >
            <span>{input}</span>
            <span className={classes("truncate", output && gone.includes(output.port) && "text-bad line-through")}>
              {output?.label}
            </span>
            {input && <Port side="input" name={input} />}
            {output && <Port side="output" name={output.port} />}
          </div>
        );
      })}
      <NodeFooter id={id} />
      {trialNotes && trialNotes.length > 0 && (
        <p className="absolute top-full mt-1.5 line-clamp-3 w-full rounded-md bg-accent-soft px-2 py-1 text-xs wrap-anywhere">
          {trialNotes.join(" ")}
        </p>
      )}
    </div>
  );
}
