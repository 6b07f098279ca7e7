import type { ReactNode } from "react";
import { addWire } from "@/canvas/actions";
import { Select } from "@/components/Select";
import { currentWorkflow, nodeTitle, useWorkflow } from "@/workflow/document";
import { findNode } from "@/workflow/nodes";
import { currentOutputs } from "@/workflow/ports";
import { type End, MAIN } from "@/workflow/wires";

export function endTitle({ node, port }: End): string {
  const outputs = currentOutputs(findNode(currentWorkflow(), node));
  const label = outputs.find((output) => output.port === port)?.label ?? port;
  return port === MAIN ? nodeTitle(node) : `${nodeTitle(node)} (${label})`;
}

/** Wires an input without the mouse. */
export function SourcePicker({ input }: { input: End }): ReactNode {
  const choices = useWorkflow()
    .nodes.filter(({ id }) => id !== input.node)
    .flatMap((node) => currentOutputs(node).map(({ port }) => ({ node: node.id, port })))
    .map((end) => ({ value: end, label: endTitle(end) }));
  if (choices.length === 0) return null;
  return (
    <Select<End | null>
      label={`Wire the ${input.port} input from`}
      placeholder="Wire from…"
      className="control w-40"
      choices={choices}
      value={null}
      onChange={(source) => source && addWire(source, input)}
    />
  );
}
