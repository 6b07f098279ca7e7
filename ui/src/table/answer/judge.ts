import { call } from "@/api/commands";
import { refetch } from "@/api/queries";
import type { Correction, Judgement, NodeId, Review, RowId, RowView, TableRef } from "@/api/types";
import { edit } from "@/workflow/document";
import { updateNode } from "@/workflow/nodes";
import { flush } from "@/workflow/sync";

/** One row's answer from the node of `table`. */
export type Answer = { table: TableRef; row: RowView; review: Review };

/** As much of one as a judgement needs. */
export type Judged = Omit<Answer, "row"> & { row: Pick<RowView, "id"> };

/** Each judgement builds on the corrections that the one before it saved. */
let last: Promise<unknown> = Promise.resolve();

function change(node: NodeId, changed: (corrections: Correction[]) => Correction[]): void {
  edit((workflow) =>
    updateNode(workflow, node, (old) => {
      const corrections = changed(old.corrections ?? []);
      return { ...old, corrections: corrections.length > 0 ? corrections : undefined };
    }),
  );
}

/** Confirms, fixes or withdraws, as one edit of the workflow. Rejects with what does not fit. */
export function judge({ table, row }: Judged, judgement: Judgement): Promise<void> {
  const pass = async (): Promise<void> => {
    await flush();
    const corrections = await call("judge_answer", { table, row: row.id, judgement });
    change(table.node, () => corrections);
    await flush();
    await refetch("inspect_answer");
  };
  const passed = last.then(pass, pass);
  last = passed;
  return passed;
}

export function removeCorrections(node: NodeId, rows: RowId[]): void {
  change(node, (corrections) => corrections.filter(({ row }) => !rows.includes(row)));
}
