import { Fragment, type ReactNode } from "react";
import type { CellView, RowView } from "@/api/types";
import { CellText, NoAnswer } from "./CellText";
import type { Column } from "./columns";

type Props = { row: RowView; cells: CellView[]; columns: Column[] };

/** One row's cells, uncut, beneath the reason for any that have no answer. */
export function WholeCells({ row, cells, columns }: Props): ReactNode {
  const answered = columns.flatMap(({ name, cell }) => {
    const value = cells[cell];
    return value === false || value === undefined ? [] : [{ name, value, mark: row.marks[cell] }];
  });
  return (
    <>
      {row.status !== "ok" && (
        <p className="passage col-span-full">
          <NoAnswer row={row} />
        </p>
      )}
      {answered.length > 0 && (
        <dl className="passage col-span-full grid grid-cols-[fit-content(35%)_1fr] gap-x-4 gap-y-1.5">
          {answered.map(({ name, value, mark }) => (
            <Fragment key={name}>
              <dt className="truncate text-muted" title={name}>
                {name}
              </dt>
              <dd>
                <CellText cell={value} mark={mark} />
              </dd>
            </Fragment>
          ))}
        </dl>
      )}
    </>
  );
}
