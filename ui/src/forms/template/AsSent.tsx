import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type ReactNode, use } from "react";
import { query } from "@/api/queries";
import type { NodeId } from "@/api/types";
import { Field } from "@/components/Field";
import { Message } from "@/components/Status";
import { count, facts, plural, usdRange } from "@/lib/format";
import { PromptText } from "@/table/PromptText";
import { everyRow, useFirstPage, useInputTable, useTableAt } from "@/table/rows";
import { useNodeOutline, useProblems } from "@/workflow/analysis";
import { MAIN } from "@/workflow/wires";
import { SampleRow } from "./sample";

/** The prompt as the engine renders it for the sample row. */
export function AsSent({ node }: { node: NodeId }): ReactNode {
  const { index, pinned } = use(SampleRow);
  const input = useInputTable(node, pinned);
  const hasNoRows = useFirstPage(input && everyRow(input)).data?.counts.rows === 0;
  const table = { ...useTableAt({ node, port: MAIN }), pinned };
  const wholeTable = useNodeOutline(node)?.wholeTable;
  const needsSetup = useProblems((problem) => problem.node === node).length > 0;
  const { data, error } = useQuery({
    ...query("inspect_prompt", { table, index }),
    placeholderData: keepPreviousData,
  });
  const prompt = error ? null : data?.prompt;
  // A node's own problems are shown at their settings already.
  const problem = !needsSetup && (error?.message ?? data?.problem);

  return (
    <Field
      label={wholeTable ? "As sent for the table" : `As sent for row ${count(index + 1)}`}
      aside={prompt && facts(plural(prompt.tokens, "token"), usdRange(prompt))}
    >
      {prompt && <PromptText prompt={prompt} />}
      {!prompt && problem && <Message tone="warn">{problem}</Message>}
      {!prompt && !problem && (
        <p className="passage bg-sunken text-muted">
          {hasNoRows && !needsSetup ? "No row reaches this node yet." : "Appears here once the node is set up."}
        </p>
      )}
    </Field>
  );
}
