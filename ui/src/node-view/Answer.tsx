import { type ReactNode, useState } from "react";
import { Trace, traceFacts } from "@/agents/Trace";
import { useCommand } from "@/api/queries";
import type { RowView, TableRef } from "@/api/types";
import { Button } from "@/components/Button";
import { Field, FORM_GRID } from "@/components/Field";
import { Sources } from "@/knowledge/Passages";
import { count } from "@/lib/format";
import { testRows } from "@/run/testRows";
import { Attempts, attemptFacts } from "@/table/Attempts";
import { AnswerActions, type Fixing } from "@/table/answer/AnswerActions";
import { CorrectionNote } from "@/table/answer/CorrectionNote";
import { FixForm } from "@/table/answer/FixForm";
import type { Column } from "@/table/columns";
import { WholeCells } from "@/table/WholeCells";

type Props = Fixing & { table: TableRef; row: RowView; columns: Column[]; ready: boolean };

/** One row's answer in full, with what it took. */
export function Answer({ table, row, columns, ready, fixing, onFixing }: Props): ReactNode {
  const [showsRaw, setShowsRaw] = useState(false);
  const cells = useCommand("inspect_row", { table, index: row.index }).data?.cells ?? row.cells;
  const detail = useCommand("inspect_answer", { table, row: row.id }).data;
  const latest = detail?.attempts.at(-1);
  const trace = detail?.trace;
  const answer = detail?.review && { table, row, review: detail.review };
  const fresh = row.status === "ok" || row.status === "failed";

  return (
    <div className="flex h-full flex-col">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and may hold nothing else that takes the focus. */}
      <div tabIndex={0} className={`${FORM_GRID} min-h-0 overflow-y-auto px-4 py-3 -outline-offset-2`}>
        <Field
          label={`Row ${count(row.index + 1)}`}
          aside={<span className="truncate">{trace ? traceFacts(trace) : latest && attemptFacts(latest)}</span>}
        >
          {answer && fixing ? (
            <FixForm key={row.id} {...answer} onDone={() => onFixing(false)} />
          ) : (
            <>
              {answer && <CorrectionNote {...answer} />}
              {trace && !showsRaw ? (
                <Trace trace={trace} />
              ) : showsRaw && latest ? (
                <Attempts attempts={detail?.attempts ?? []} />
              ) : (
                <WholeCells row={row} cells={cells} columns={columns} />
              )}
            </>
          )}
        </Field>
        {!fixing && !showsRaw && <Sources detail={detail} />}
      </div>
      <div hidden={Boolean(answer) && fixing} className="flex shrink-0 flex-wrap gap-2 px-4 pb-3 [&>button]:px-2.5">
        {answer && <AnswerActions {...answer} fixing={fixing} onFixing={onFixing} />}
        {detail && !answer && (
          <Button
            disabled={!ready}
            onClick={() => testRows({ node: table.node, rows: [row.id], fresh, pinned: table.pinned })}
          >
            {fresh ? "Ask again" : "Test this row"}
          </Button>
        )}
        {(latest || trace) && (
          <Button aria-pressed={showsRaw} className="aria-pressed:bg-hover" onClick={() => setShowsRaw(!showsRaw)}>
            {trace ? "Cells" : "Raw reply"}
          </Button>
        )}
      </div>
    </div>
  );
}
