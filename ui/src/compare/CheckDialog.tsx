import { useQueries } from "@tanstack/react-query";
import { ArrowLeft, ArrowRight, Check } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from "react";
import { query } from "@/api/queries";
import type { ComparedRow, Comparison, Judgement, Review, TableRef } from "@/api/types";
import { Spacer } from "@/components/Bars";
import { Button, ButtonNote, IconButton } from "@/components/Button";
import { Dialog } from "@/components/Dialog";
import { Field } from "@/components/Field";
import { Message } from "@/components/Status";
import { count, facts, plural } from "@/lib/format";
import { clamp } from "@/lib/numbers";
import { chordOf } from "@/lib/shortcuts";
import type { Fixing } from "@/table/answer/AnswerActions";
import { FixForm } from "@/table/answer/FixForm";
import { judge } from "@/table/answer/judge";
import { CellText } from "@/table/CellText";
import { useTableAt } from "@/table/rows";
import { MAIN } from "@/workflow/wires";
import { InputCells } from "./AnswerRow";
import { interval, percent } from "./wording";

/** As many as have a digit key. */
const MOST_CHOICES = 9;

/** Steps through the sample in the order of its draw, so that stopping at any row leaves a random sample checked. */
export function CheckDialog({ comparison, onClose }: { comparison: Comparison; onClose: () => void }): ReactNode {
  const rows = comparison.rows.filter(({ isRandom }) => isRandom);
  const [at, setAt] = useState(() =>
    Math.max(
      0,
      rows.findIndex(({ label }) => label === null),
    ),
  );
  const [fixing, setFixing] = useState(false);
  const table = useTableAt({ node: comparison.node, port: MAIN });
  // The next row is read ahead, so that a key press shows it at once.
  const [shown] = useQueries({
    queries: rows.slice(at, at + 2).map(({ id }) => query("inspect_answer", { table, row: id })),
  });
  const [row, score] = [rows[at], comparison.variants[0]?.score];
  const labelled = rows.filter(({ label }) => label !== null).length;
  const step = (by: number): void => {
    setFixing(false);
    setAt(clamp(at + by, 0, rows.length));
  };

  return (
    <Dialog wide title="Check a random sample" onClose={fixing ? () => setFixing(false) : onClose}>
      <p className="flex justify-between pb-3 text-muted tabular-nums">
        <span>{row ? `Row ${count(at + 1)} of ${count(rows.length)}` : "The end of the sample"}</span>
        <span>
          {facts(`${count(labelled)} labelled`, score && `${percent(score.accuracy)} right (${interval(score)})`)}
        </span>
      </p>
      {row ? (
        <Step
          key={row.id}
          table={table}
          row={row}
          columns={comparison.columns}
          review={shown?.data?.review}
          problem={shown?.error?.message ?? shown?.data?.problem}
          fixing={fixing}
          onFixing={setFixing}
          onStep={step}
        />
      ) : (
        <div className="flex items-center gap-2">
          <p className="flex-1">
            You have been through {plural(rows.length, "row")}. A larger sample narrows the interval.
          </p>
          <Button onClick={() => step(-1)}>Back</Button>
          <Button autoFocus variant="primary" onClick={onClose}>
            Done
          </Button>
        </div>
      )}
    </Dialog>
  );
}

type StepProps = Fixing & {
  table: TableRef;
  row: ComparedRow;
  columns: string[];
  /** Undefined until it is read, and null where the row cannot be judged. */
  review: Review | null | undefined;
  problem: string | null | undefined;
  onStep: (by: number) => void;
};

function Step({ table, row, columns, review, problem, fixing, onFixing, onStep }: StepProps): ReactNode {
  const keys = useRef<HTMLFieldSetElement>(null);
  useEffect(() => void (fixing || keys.current?.focus()), [fixing]);

  const fields = review?.fields ?? [];
  const [only] = fields.length === 1 ? fields : [];
  const choices = only && !only.isList && only.choices.length <= MOST_CHOICES ? only.choices : [];
  const canConfirm = fields.some(({ byModel }) => byModel !== null) && !(only?.choices.length && only.byModel === "");
  const pass = (...judgements: Judgement[]): void => {
    for (const judgement of judgements) review && judge({ table, row, review }, judgement);
    onStep(1);
  };
  // A fix made earlier would outlast the confirmation.
  const confirm = (): void => pass(...(review?.corrected ? [{ type: "withdraw" } as const] : []), { type: "confirm" });
  const choose = (choice: string): void =>
    choice === only?.byModel ? confirm() : pass({ type: "fix", texts: { [only?.field ?? ""]: choice } });
  const onKeyDown = (event: KeyboardEvent): void => {
    const digits = Object.fromEntries(choices.map((choice, index) => [index + 1, () => choose(choice)]));
    const actions: Record<string, false | (() => void)> = {
      ...digits,
      Enter: canConfirm && event.target === keys.current && confirm,
      F: Boolean(review) && (() => onFixing(true)),
      ArrowLeft: () => onStep(-1),
      ArrowRight: () => onStep(1),
    };
    const action = !fixing && !event.repeat && actions[chordOf(event)];
    if (!action) return;
    event.preventDefault();
    action();
  };

  return (
    <fieldset
      ref={keys}
      tabIndex={-1}
      aria-label="This row"
      className="flex min-w-0 flex-col gap-3 outline-none"
      onKeyDown={onKeyDown}
    >
      <div className="passage h-36 overflow-y-auto bg-sunken">
        <InputCells columns={columns} cells={row.cells} />
      </div>
      <Field
        label="The model's answer"
        aside={row.label !== null && <span className="truncate">Labelled {row.label || "as not found"}</span>}
      >
        <div className="passage max-h-44 min-h-8.5 overflow-y-auto bg-accent-faint">
          {fields.map(({ field, column, byModel }) => (
            <p key={field}>
              {!only && <span className="text-muted">{column}: </span>}
              {byModel === null ? (
                <span className="text-muted">No answer yet. Give your own, or run the comparison first.</span>
              ) : (
                <CellText cell={byModel || null} />
              )}
            </p>
          ))}
        </div>
      </Field>
      {review === null && (
        <Message tone="warn">
          {problem ?? "This row has not come through the nodes before this one. Run the comparison first."}
        </Message>
      )}
      {fixing && review ? (
        <FixForm table={table} row={row} review={review} onDone={() => onFixing(false)} onSaved={() => onStep(1)} />
      ) : (
        <>
          <div className="flex flex-wrap gap-2 empty:hidden">
            {choices.map((choice, index) => (
              <Button
                key={choice}
                aria-label={choice}
                aria-keyshortcuts={String(index + 1)}
                onClick={() => choose(choice)}
              >
                <kbd className="font-sans text-muted">{index + 1}</kbd>
                {choice}
              </Button>
            ))}
          </div>
          <div className="flex items-center gap-2">
            <IconButton icon={ArrowLeft} label="Previous row" onClick={() => onStep(-1)} />
            <IconButton icon={ArrowRight} label="Skip this row" onClick={() => onStep(1)} />
            <Spacer />
            <Button disabled={!review} onClick={() => onFixing(true)}>
              Fix answer<ButtonNote> · F</ButtonNote>
            </Button>
            <Button variant="primary" disabled={!canConfirm} onClick={confirm}>
              <Check />
              Correct<ButtonNote> · Enter</ButtonNote>
            </Button>
          </div>
        </>
      )}
    </fieldset>
  );
}
