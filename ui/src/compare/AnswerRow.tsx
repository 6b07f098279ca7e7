import { Check, EqualNot, X } from "lucide-react";
import { memo, type ReactNode, useState } from "react";
import { useCommand } from "@/api/queries";
import type { ComparedAnswer, ComparedRow } from "@/api/types";
import { classes } from "@/lib/classes";
import { count } from "@/lib/format";
import { CellText } from "@/table/CellText";
import { stretch } from "@/versions/Changes";

const CELL = "border-b px-3 py-1.5";
/** More than two lines of a cell show. */
const BRIEF_CHARS = 300;

type Props = { row: ComparedRow; columns: string[]; hasLabels: boolean };

/** Opens in place, to its whole texts and the reasons for each answer. */
export const AnswerRow = memo(function AnswerRow({ row, columns, hasLabels }: Props): ReactNode {
  const [open, setOpen] = useState(false);
  const toggle = (): void => {
    if (document.getSelection()?.type !== "Range") setOpen(!open);
  };
  return (
    <tr
      className={classes("align-top wrap-anywhere", open ? "whitespace-pre-wrap select-text" : "hover:bg-sunken")}
      onClick={toggle}
    >
      <td className="border-b py-1.5 pr-1 text-right text-muted tabular-nums">
        <button
          type="button"
          aria-label={`Row ${row.index + 1} in full`}
          aria-expanded={open}
          className="rounded-sm px-1 whitespace-nowrap"
        >
          {count(row.index + 1)}
        </button>
      </td>
      <td className={CELL}>
        {open ? (
          <InputCells columns={columns} cells={row.cells} />
        ) : (
          <p className="line-clamp-2">{row.cells.join(" · ").slice(0, BRIEF_CHARS)}</p>
        )}
        {row.isExample && <p className="text-xs text-muted">An example in a prompt, so not scored</p>}
      </td>
      {hasLabels && (
        <td className={`${CELL} border-l`}>
          <p className={classes(!open && "line-clamp-2")}>
            {row.label !== null && <CellText cell={row.label || null} />}
          </p>
        </td>
      )}
      {row.answers.map((answer, at) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: an answer's place is its variant's
        <td key={at} className={classes(CELL, "border-l", answer.differs && "bg-warn-soft/60")}>
          <Answer answer={answer} first={row.answers.find(({ status }) => status !== "notRun")} open={open} />
        </td>
      ))}
    </tr>
  );
});

export function InputCells({ columns, cells }: { columns: string[]; cells: string[] }): ReactNode {
  return columns.map((column, at) => (
    <p key={column}>
      {columns.length > 1 && <span className="text-muted">{column}: </span>}
      {cells[at]}
    </p>
  ));
}

/** `text`, with the words marked that `other` lacks. */
function Against({ text, other }: { text: string; other: string }): ReactNode {
  const { data } = useCommand("compare_texts", { old: other, new: text });
  return data?.some(({ type }) => type === "same") ? data.filter(({ type }) => type !== "removed").map(stretch) : text;
}

type AnswerProps = { answer: ComparedAnswer; first: ComparedAnswer | undefined; open: boolean };

function Answer({ answer, first, open }: AnswerProps): ReactNode {
  const { right, differs, was, reasoning, judgement } = answer;
  if (answer.status === "notRun") return <span className="text-muted">not run</span>;
  const other = differs && first?.status === "answered" ? first.text : was;
  return (
    <>
      <div className="flex gap-1.5">
        {right === true && <Check role="img" aria-label="Right" className="mt-0.75 text-good" />}
        {right === false && <X role="img" aria-label="Wrong" className="mt-0.75 text-bad" />}
        <p className={classes("min-w-0 flex-1", !open && "line-clamp-2", answer.status === "failed" && "text-bad")}>
          {answer.status === "failed" && `Failed: ${answer.reason}`}
          {answer.status === "answered" &&
            (open && answer.text && other ? (
              <Against text={answer.text} other={other} />
            ) : (
              <CellText cell={answer.text || null} brief={!open} />
            ))}
        </p>
        {differs && <EqualNot role="img" aria-label="Differs" className="mt-0.75 text-warn" />}
      </div>
      {was !== null && <p className={classes("text-xs text-muted", !open && "truncate")}>was {was || "not found"}</p>}
      {open && reasoning && <p className="mt-1 text-xs text-muted">{reasoning}</p>}
      {open && judgement && <p className="mt-1 text-xs text-muted">Judge: {judgement}</p>}
    </>
  );
}
