import type { ReactNode } from "react";
import type { Confusion, Score } from "@/api/types";
import { classes } from "@/lib/classes";
import { count, plural } from "@/lib/format";
import { classTitle, percent } from "./wording";

type Cell = Pick<Confusion, "label" | "answer">;
type Props = { score: Score; opened: Cell | undefined; onOpen: (cell: Cell | null) => void };

const NAME = "sticky left-0 max-w-28 truncate bg-surface pr-2 text-left font-normal";
const SHARE = "px-1.5 text-right tabular-nums";

/** Labels down the side and answers along the top, after each class's precision and recall. */
export function Matrix({ score: { classes: all, confusion }, opened, onOpen }: Props): ReactNode {
  const cells = new Map(confusion.map((cell) => [JSON.stringify([cell.label, cell.answer]), cell]));
  const answers = [...all.map(({ name }) => name), ...(confusion.some(({ answer }) => answer === null) ? [null] : [])];
  return (
    <div className="max-h-[70vh] overflow-auto">
      <table aria-label="Confusion matrix" className="border-separate border-spacing-0.5 text-xs">
        <thead className="sticky top-0 z-10 bg-surface align-bottom text-muted">
          <tr>
            <th className={NAME}>Label</th>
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
                const isOpen = opened?.label === name && opened.answer === answer;
                return (
                  <td key={JSON.stringify(answer)} className="h-7 min-w-7 rounded-sm bg-sunken p-0">
                    {cell && (
                      <Count
                        cell={cell}
                        isOpen={isOpen}
                        onClick={() => onOpen(isOpen ? null : { label: name, answer })}
                      />
                    )}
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

function Count({
  cell: { label, answer, rows },
  isOpen,
  onClick,
}: {
  cell: Confusion;
  isOpen: boolean;
  onClick: () => void;
}): ReactNode {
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
      onClick={onClick}
    >
      {count(rows.length)}
    </button>
  );
}
