import { type ReactNode, useState } from "react";
import { useCommand } from "@/api/queries";
import type { RowView, TableRef } from "@/api/types";
import { Button } from "@/components/Button";
import { Field, FORM_GRID } from "@/components/Field";
import { count } from "@/lib/format";
import { Attempts, attemptFacts } from "@/table/Attempts";
import type { Column } from "@/table/columns";
import { WholeCells } from "@/table/WholeCells";
import type { Testing } from "./useTesting";

type Props = { table: TableRef; row: RowView; columns: Column[]; testing: Testing };

/** One row's answer in full, with what it took. */
export function Answer({ table, row, columns, testing }: Props): ReactNode {
  const [showsRaw, setShowsRaw] = useState(false);
  const detail = useCommand("inspect_row", { table, index: row.index }).data;
  const attempts = detail?.attempts ?? [];
  const latest = attempts.at(-1);
  const asked = row.status === "ok" || row.status === "failed";

  return (
    <div className={`${FORM_GRID} h-2/5 shrink-0 overflow-y-auto border-t border-edge p-4`}>
      <Field
        label={`Row ${count(row.index + 1)}`}
        aside={latest && <span className="truncate">{attemptFacts(latest)}</span>}
      >
        <WholeCells row={row} cells={detail?.cells ?? row.cells} columns={columns} />
        <div className="mt-1 flex gap-2">
          <Button disabled={!testing.ready} onClick={() => testing.test([row.id], asked)}>
            {asked ? "Ask again" : "Test this row"}
          </Button>
          {latest && (
            <Button aria-pressed={showsRaw} className="aria-pressed:bg-hover" onClick={() => setShowsRaw(!showsRaw)}>
              Raw reply
            </Button>
          )}
        </div>
      </Field>
      {showsRaw && <Attempts attempts={attempts} />}
    </div>
  );
}
