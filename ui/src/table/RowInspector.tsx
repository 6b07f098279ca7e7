import { X } from "lucide-react";
import type { KeyboardEvent, ReactNode } from "react";
import { TraceField } from "@/agents/Trace";
import { useCommand } from "@/api/queries";
import type { NodeId, RowView, TableRef } from "@/api/types";
import { IconButton } from "@/components/Button";
import { Field, FORM_GRID } from "@/components/Field";
import { Message } from "@/components/Status";
import { Sources } from "@/knowledge/Passages";
import { count, plural } from "@/lib/format";
import { MAIN } from "@/workflow/wires";
import { Attempts } from "./Attempts";
import { AnswerActions, type Fixing } from "./answer/AnswerActions";
import { CorrectionNote } from "./answer/CorrectionNote";
import { FixForm } from "./answer/FixForm";
import type { Column } from "./columns";
import { PromptText } from "./PromptText";
import { RowImage } from "./RowImage";
import { type RowSource, useRowsAt } from "./rows";
import { WholeCells } from "./WholeCells";

type Props = Fixing & { source: RowSource; position: number; columns: Column[]; answerer: NodeId; onClose: () => void };

/** Everything about the row under the cursor: its whole cells, and how a model came to answer it. */
export function RowInspector({ source, position, onClose, ...rest }: Props): ReactNode {
  const row = useRowsAt(source, [position])(position);
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== "Escape" || event.defaultPrevented) return;
    event.preventDefault();
    onClose();
  };
  return (
    <aside
      aria-label="Row details"
      className="relative flex w-2/5 max-w-130 min-w-96 shrink-0 flex-col border-l border-edge"
      onKeyDown={onKeyDown}
    >
      {row && <Detail key={row.id} table={source.table} row={row} {...rest} />}
      <IconButton icon={X} label="Close row details" className="absolute top-1.5 right-1" onClick={onClose} />
    </aside>
  );
}

type DetailProps = Fixing & { table: TableRef; row: RowView; columns: Column[]; answerer: NodeId };

function Detail({ table, row, columns, answerer, fixing, onFixing }: DetailProps): ReactNode {
  const answers = { ...table, node: answerer, port: MAIN };
  const cells = useCommand("inspect_row", { table, index: row.index }).data?.cells ?? row.cells;
  const { data: detail, error } = useCommand("inspect_answer", { table: answers, row: row.id });
  const problem = error?.message ?? detail?.problem;
  const answer = detail?.review && { table: answers, row, review: detail.review };
  const isAnswer = ({ origin }: Column): number => Number(origin === answerer && origin !== columns[0]?.origin);
  return (
    <>
      <div className="flex h-10 shrink-0 items-center gap-1.5 border-b bg-sunken pr-10 pl-4 [&_button]:h-7 [&_button]:px-2">
        <h3 className="mr-auto truncate font-semibold">Row {count(row.index + 1)}</h3>
        {answer && <AnswerActions {...answer} fixing={fixing} onFixing={onFixing} />}
      </div>
      <div className={`${FORM_GRID} overflow-y-auto px-4 py-3`}>
        {answer && fixing && <FixForm {...answer} onDone={() => onFixing(false)} />}
        {answer && !fixing && <CorrectionNote {...answer} />}
        {detail?.trace && <TraceField trace={detail.trace} />}
        <RowImage table={table} row={row} />
        <WholeCells row={row} cells={cells} columns={columns.toSorted((a, b) => isAnswer(b) - isAnswer(a))} />
        {problem && <Message tone="warn">{problem}</Message>}
        <Sources detail={detail} />
        {detail?.prompt && !detail.trace && (
          <Field
            label={detail.attempts.length > 0 ? "Prompt as sent" : "Prompt to be sent"}
            aside={plural(detail.prompt.tokens, "token")}
          >
            <PromptText prompt={detail.prompt} />
          </Field>
        )}
        {detail && <Attempts attempts={detail.attempts} />}
      </div>
    </>
  );
}
