import { X } from "lucide-react";
import type { ReactNode } from "react";
import { useCommand } from "@/api/queries";
import type { RowView, TableRef } from "@/api/types";
import { IconButton } from "@/components/Button";
import { Field, FORM_GRID } from "@/components/Field";
import { Message } from "@/components/Status";
import { count, plural } from "@/lib/format";

import { Attempts } from "./Attempts";
import type { Column } from "./columns";
import { PromptText } from "./PromptText";
import { RowImage } from "./RowImage";
import { type RowSource, useRowsAt } from "./rows";
import { WholeCells } from "./WholeCells";

type Props = { source: RowSource; position: number; columns: Column[]; onClose: () => void };

/** Everything about the row under the cursor: its whole cells, and how a model came to answer it. */
export function RowInspector({ source, position, columns, onClose }: Props): ReactNode {
  const row = useRowsAt(source, [position])(position);

  return (
    <aside aria-label="Row details" className="flex w-2/5 max-w-130 shrink-0 flex-col border-l border-edge">
      <div className="flex h-8 shrink-0 items-center justify-between border-b bg-sunken pr-1 pl-4">
        <h3 className="font-semibold">Row {row && count(row.index + 1)}</h3>
        <IconButton icon={X} label="Close row details" onClick={onClose} />
      </div>
      {row && <Detail table={source.table} row={row} columns={columns} />}
    </aside>
  );
}

function Detail({ table, row, columns }: { table: TableRef; row: RowView; columns: Column[] }): ReactNode {
  const { data: detail, error } = useCommand("inspect_row", { table, index: row.index });
  const problem = error?.message ?? detail?.problem;
  const cells = detail?.cells ?? row.cells;
  return (
    <div className={`${FORM_GRID} overflow-y-auto p-4`}>
      <RowImage table={table} row={row} />
      <WholeCells row={row} cells={cells} columns={columns.toSorted((a, b) => Number(b.added) - Number(a.added))} />
      {problem && <Message tone="warn">{problem}</Message>}
      {detail?.prompt && (
        <Field
          label={detail.attempts.length > 0 ? "Prompt as sent" : "Prompt to be sent"}
          aside={plural(detail.prompt.tokens, "token")}
        >
          <PromptText prompt={detail.prompt} />
        </Field>
      )}
      {detail && <Attempts attempts={detail.attempts} />}
    </div>
  );
}
