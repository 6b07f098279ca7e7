import type { ReactNode } from "react";
import type { Confusion, Score } from "@/api/types";
import { classes } from "@/lib/classes";
import { count, plural } from "@/lib/format";
import { classTitle, percent } from "./wording";

type Cell = Pick<Confusion, "label" | "answer">;
export type MatrixProps = { score: Score; opened: Cell | undefined; onOpen: (cell: Cell | null) => void };

const MISTAKES_LISTED = 5;
const NAME = "sticky left-0 max-w-26 @xl:max-w-56 truncate bg-surface text-left font-normal";
const SHARE = "px-1 text-right tabular-nums";

/** Labels down the side and answers along the top, after each class's precision and recall. */
export function Matrix({ score: { classes: all, confusion }, opened, onOpen }: MatrixProps): ReactNode {
  const cells = new Map(confusion.map((cell) => [JSON.stringify([cell.label, cell.answer]), cell]));
  const answers = [...all.map(({ name }) => name), ...(confusion.some(({ answer }) => answer === null) ? [null] : [])];
  return (
    <div className="@container max-h-[70vh] overflow-auto">
      <table aria-label="Confusion matrix" className="border-separate border-spacing-0.5 text-xs">
        <thead className="sticky top-0 z-10 bg-surface align-bottom text-muted">
          <tr>
            <th className={NAME}>Label ↓ Answer →</th>
            <th className={`${SHARE} font-normal`} title="Of the rows given this answer, the share that is right">
              Precision
            </th>
            <th className={`${SHARE} font-normal`} title="Of the rows with this label, the share that is found">
              Recall
            </th>
            {answers.map((answer) => (
              <th key={JSON.stringify(answer)} title={`Answered ${classTitle(answer)}`} className="font-normal">
                <div className="mx-auto max-h-20 rotate-180 truncate text-left [writing-mode:vertical-rl]">
                  {classTitle(answer)}
                </div>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {all.map(({ name, labelled, precision, recall }) => (
            <tr key={name}>
              <th scope="row" title={`${classTitle(name)}: ${plural(labelled, "row")}`} className={NAME}>
                {classTitle(name)}
              </th>
              <td className={SHARE}>{precision === null ? "–" : percent(precision)}</td>
              <td className={SHARE}>{recall === null ? "–" : percent(recall)}</td>
              {answers.map((answer) => {
                const cell = cells.get(JSON.stringify([name, answer]));
                return (
                  <td key={JSON.stringify(answer)} className="h-7 min-w-7 rounded-sm bg-sunken p-0">
                    {cell && <Count cell={cell} opened={opened} onOpen={onOpen} />}
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** The fullest cells off the diagonal. */
export function Mistakes({ score, opened, onOpen }: MatrixProps): ReactNode {
  const wrong = score.confusion.filter(({ label, answer }) => label !== answer);
  const commonest = wrong.sort((a, b) => b.rows.length - a.rows.length).slice(0, MISTAKES_LISTED);
  return (
    <ul aria-label="Commonest mistakes" className="mb-3 flex flex-col gap-1 text-xs">
      {commonest.length > 0 && (
        <li aria-hidden className="text-muted">
          Commonest mistakes, as label → answer
        </li>
      )}
      {commonest.map((cell) => (
        <li
          key={JSON.stringify([cell.label, cell.answer])}
          className="grid grid-cols-[1.75rem_minmax(0,1fr)] items-center gap-2"
        >
          <Count cell={cell} opened={opened} onOpen={onOpen} />
          <span className="wrap-anywhere">
            {classTitle(cell.label)} <span className="text-muted">→</span> {classTitle(cell.answer)}
          </span>
        </li>
      ))}
    </ul>
  );
}

function Count({ cell, opened, onOpen }: Omit<MatrixProps, "score"> & { cell: Confusion }): ReactNode {
  const { label, answer, rows } = cell;
  const isOpen = opened?.label === label && opened.answer === answer;
  const words = `Labelled ${classTitle(label)}, ${answer === null ? "failed" : `answered ${classTitle(answer)}`}: ${plural(rows.length, "row")}`;
  return (
    <button
      type="button"
      aria-label={words}
      aria-pressed={isOpen}
      title={words}
      className={classes(
        "block h-7 w-full rounded-sm px-1 font-medium tabular-nums ring-current ring-inset hover:ring-1 aria-pressed:ring-2",
        label === answer ? "bg-accent-soft text-accent" : "bg-bad-soft text-bad",
      )}
      onClick={() => onOpen(isOpen ? null : { label, answer })}
    >
      {count(rows.length)}
    </button>
  );
}
