import type { ReactNode } from "react";

import type { Node, NodeId } from "@/api/types";
import { TextInput } from "@/components/inputs";
import { useView } from "@/editor/view";
import { classes } from "@/lib/classes";
import { count, facts } from "@/lib/format";
import { range } from "@/lib/numbers";
import { useAnalysis, useIsSkipped, useNodeOutline } from "@/workflow/analysis";
import { edit, kindOf } from "@/workflow/document";
import { KindIcon } from "@/workflow/KindIcon";
import { NODE_SIZE } from "@/workflow/layout";
import { findNode, relabel, titleOf } from "@/workflow/nodes";
import { type OutputPort, outputsOf } from "@/workflow/ports";
import { MAIN, wiredOutputs } from "@/workflow/wires";
import { inputSide, outputSide, PORT_LINE } from "./cardPorts";
import { useDrawn, useMarkup } from "./drawn";
import { Port, SparePort, usePortLayout } from "./flow/Port";
import { MARKS } from "./marks";
import { ChangeFooter, NodeFooter, SkippedFooter } from "./NodeFooter";
import { typingProps } from "./typing";

export function NodeCard({ id, selected }: { id: NodeId; selected: boolean }): ReactNode {
  const node = useDrawn((drawn) => findNode(drawn.workflow, id));
  return node && <Card node={node} selected={selected} />;
}

function Card({ node, selected }: { node: Node; selected: boolean }): ReactNode {
  const [{ id }, kind] = [node, kindOf(node)];
  const change = useDrawn((drawn) => drawn.changes.get(id));
  const isPointed = useMarkup((markup) => markup.pointed === id) && change !== undefined;
  const [own, proposed] = [useNodeOutline(id), useDrawn((drawn) => drawn.outlines[id])];
  const summary = (proposed ?? own)?.summary;
  const skipped = useIsSkipped(id);
  const trialNotes = useAnalysis((state) => state.trial?.nodes[id]?.notes);
  const counts = useAnalysis((state) => (state.trial ?? state.preview)?.nodes[id]?.ports);
  const edges = useDrawn((drawn) => drawn.workflow.edges);
  const offered = outputsOf(node, proposed ?? own);
  const [inputs, outputs] = [inputSide(node, edges), outputSide(node, edges, offered)];
  usePortLayout(id, JSON.stringify([inputs, outputs]));

  // A wire shows its own count; rows that leave by a port with none would otherwise vanish unseen.
  const labelOf = ({ port, label }: OutputPort): string =>
    facts(label, !wiredOutputs(edges, id).includes(port) && Boolean(counts?.[port]) && count(counts?.[port] ?? 0));
  const isGone = (output: OutputPort): boolean => !skipped && !offered.includes(output);
  return (
    <div
      style={{ width: NODE_SIZE.width }}
      className={classes(
        "group rounded-[10px] border",
        change ? MARKS[change.mark].card : skipped ? "border-dashed bg-sunken text-muted" : "bg-surface",
        !change && (selected ? "border-accent" : "border-edge"),
        selected || isPointed ? "ring-3 ring-accent/20" : "shadow-card",
      )}
    >
      <div className="relative flex h-13 items-center gap-2.5 px-2.5">
        {inputs.hasMain && <Port side="input" name={MAIN} />}
        <KindIcon kind={kind} />
        <div className="min-w-0 flex-1">
          <Title node={node} isStruck={node.disabled || change?.mark === "removed"} />
          <div className="truncate text-xs text-muted" title={summary}>
            {summary || (kind?.title ?? node.kind)}
          </div>
        </div>
        {outputs.hasMain && <Port side="output" name={MAIN} />}
      </div>
      {range(0, Math.max(inputs.lines.length, outputs.lines.length)).map((line) => {
        const [input, output] = [inputs.lines[line], outputs.lines[line]];
        return (
          <div
            key={line}
            className="relative -top-1 flex items-center justify-between gap-2 px-2.5 text-xs text-muted"
            style={{ height: PORT_LINE }}
          >
            <span>{input?.label}</span>
            <span className={classes("truncate", output && isGone(output) && "text-bad line-through")}>
              {output && labelOf(output)}
            </span>
            {input && <Port side="input" name={input.port} />}
            {output && <Port side="output" name={output.port} />}
          </div>
        );
      })}
      <div className="relative">
        {change && <ChangeFooter change={change} />}
        {!change && (skipped ? <SkippedFooter disabled={node.disabled} /> : <NodeFooter id={id} />)}
        {inputs.spare && <SparePort side="input" name={inputs.spare} />}
        {outputs.spare && <SparePort side="output" name={outputs.spare} />}
      </div>
      {trialNotes && trialNotes.length > 0 && (
        <p
          title={trialNotes.join(" ")}
          className="absolute top-full mt-1.5 line-clamp-3 w-full rounded-md border-y-4 border-transparent bg-accent-soft px-2 text-xs wrap-anywhere"
        >
          {trialNotes.join(" ")}
        </p>
      )}
    </div>
  );
}

function Title({ node, isStruck }: { node: Node; isStruck: boolean }): ReactNode {
  const typing = useView((view) => view.typingIn === node.id);
  if (!typing)
    return <div className={classes("truncate font-semibold", isStruck && "line-through")}>{titleOf(node)}</div>;
  return (
    <TextInput
      label="Label"
      className="nodrag -mx-1 block w-full rounded-sm px-1 font-semibold outline-1 outline-offset-0"
      placeholder={titleOf(node)}
      value={node.label ?? ""}
      onChange={(label) => edit((workflow) => relabel(workflow, node.id, label), `label ${node.id}`)}
      {...typingProps(["Enter", "Escape"])}
    />
  );
}
