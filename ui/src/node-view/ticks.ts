import type { Node, RowId, RowView } from "@/api/types";
import type { Ticks } from "@/table/grid/Grid";
import { edit } from "@/workflow/document";
import { updateNode } from "@/workflow/nodes";

export type TickedRows = Ticks & { ids: RowId[]; clear: () => void };

/** The input rows ticked for a test, which the workflow keeps. Until the user chooses, it is the first row. */
export function ticksOf(node: Node, first: RowView | undefined): TickedRows {
  const ids = node.sample ?? (first ? [first.id] : []);
  const keep = (sample: RowId[]): void =>
    edit((workflow) => updateNode(workflow, node.id, (old) => ({ ...old, sample })), `sample ${node.id}`);
  return {
    ids,
    has: (row) => ids.includes(row.id),
    toggle: (row) => row && keep(ids.includes(row.id) ? ids.filter((id) => id !== row.id) : [...ids, row.id]),
    clear: () => keep([]),
  };
}
