import type { ReactNode } from "react";
import type { AnswerField, Review } from "@/api/types";
import { classes } from "@/lib/classes";
import { type Answer, judge } from "./judge";

const MOST_QUOTED = 120;

function quote(text: string | null): string {
  if (!text) return "nothing";
  return `“${text.length > MOST_QUOTED ? `${text.slice(0, MOST_QUOTED)}…` : text}”`;
}

function wordsFor({ fields, lapse }: Review): { text: string; isWarning: boolean } {
  const quoted = (some: AnswerField[], text: (field: AnswerField) => string | null): string =>
    some.map((field) => quote(text(field)) + (fields.length > 1 ? ` for ${field.column}` : "")).join(", ");
  const fixed = fields.filter((field) => field.fixed !== null);
  const disputed = fields.filter(
    ({ confirmed, byModel }) => confirmed !== null && byModel !== null && confirmed !== byModel,
  );
  if (lapse) {
    const own = fields.filter((field) => (field.fixed ?? field.confirmed) !== null);
    const was = own.length > 0 ? ` It said ${quoted(own, (field) => field.fixed ?? field.confirmed)}.` : "";
    return { text: `The correction has lapsed. ${lapse}${was}`, isWarning: true };
  }
  if (disputed.length > 0) {
    return {
      text: `The answer has changed. You confirmed ${quoted(disputed, (field) => field.confirmed)}.`,
      isWarning: true,
    };
  }
  if (fixed.length === 0) return { text: "Confirmed as correct.", isWarning: false };
  const said = fixed.some(({ byModel }) => byModel !== null)
    ? ` The model said ${quoted(fixed, (field) => field.byModel)}.`
    : "";
  return { text: `Fixed by hand.${said}`, isWarning: false };
}

/** What was said about an answer, and what the model itself said. */
export function CorrectionNote(answer: Answer): ReactNode {
  if (!answer.review.corrected) return null;
  const { text, isWarning } = wordsFor(answer.review);
  return (
    <div
      role="status"
      className={classes(
        "col-span-full flex items-start gap-3 rounded-md px-2.5 py-1.5",
        isWarning ? "bg-warn-soft text-warn" : "bg-accent-soft",
      )}
    >
      <span className="min-w-0 flex-1 wrap-anywhere select-text">{text}</span>
      <button
        type="button"
        aria-label="Remove the correction"
        className="font-medium underline"
        onClick={() => judge(answer, { type: "withdraw" })}
      >
        Remove
      </button>
    </div>
  );
}
