import { Ban, Check, CircleHelp, Clock, FlaskConical, Hourglass, X } from "lucide-react";
import { Fragment, type ReactNode, useState } from "react";
import type { Expense, JsonValue, StepView, ToolState, ToolUse, TraceView } from "@/api/types";
import { Field, FORM_GRID } from "@/components/Field";
import { Message, Status, type StatusLook } from "@/components/Status";
import { cost, count, duration, facts, plural } from "@/lib/format";
import { asText, isObject } from "@/lib/json";
import { humanise } from "@/lib/names";
import { Attempts } from "@/table/Attempts";

const STATES: Record<ToolState, StatusLook> = {
  done: { icon: Check, word: "Done", tone: "good" },
  listed: { icon: FlaskConical, word: "Listed, not applied", tone: "accent" },
  refused: { icon: Ban, word: "Refused", tone: "bad" },
  failed: { icon: X, word: "Failed", tone: "bad" },
  withAPerson: { icon: Hourglass, word: "In the Inbox", tone: "warn" },
  waiting: { icon: Hourglass, word: "Waiting", tone: "warn" },
  expired: { icon: Clock, word: "Expired", tone: "warn" },
  unknown: { icon: CircleHelp, word: "Outcome unknown", tone: "warn" },
};

/** "3 steps · 2.1 s · $0.0012" */
export function traceFacts({ steps, expense }: TraceView): string {
  return facts(
    plural(steps.length, "step"),
    expense.elapsedMs > 0 && duration(expense.elapsedMs),
    cost(expense.costUsd),
  );
}

/** What a Brain or an Agent did about one row, step by step. */
export function Trace({ trace }: { trace: TraceView }): ReactNode {
  return (
    <div className="col-span-full">
      <ol aria-label="Steps">
        {trace.steps.map((step, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: steps are only ever appended.
          <Step key={index} step={step} number={index + 1} />
        ))}
      </ol>
      <p className="flex gap-2.5 font-medium">
        <span className="grid size-5 shrink-0 place-items-center before:size-2 before:rounded-full before:bg-wire" />
        <span className="wrap-anywhere select-text">{trace.ending ?? "It has not finished."}</span>
      </p>
    </div>
  );
}

export function TraceField({ trace }: { trace: TraceView }): ReactNode {
  return (
    <Field label="What it did" aside={<span className="truncate">{traceFacts(trace)}</span>}>
      <Trace trace={trace} />
    </Field>
  );
}

function tokens({ inputTokens, outputTokens }: Expense): string {
  return `${count(inputTokens)} tokens in, ${count(outputTokens)} out`;
}

function Step({ step, number }: { step: StepView; number: number }): ReactNode {
  const { role, model, said, error, calls, expense, reused } = step;
  // A prompt holds every step before it, so it is laid out only when it is asked for.
  const [showsPrompt, setShowsPrompt] = useState(false);
  return (
    <li className="grid grid-cols-[1.25rem_minmax(0,1fr)] gap-x-2.5">
      <span className="grid size-5 place-items-center rounded-full bg-accent-soft text-xs font-semibold text-accent">
        {number}
      </span>
      <p className="flex items-baseline justify-between gap-3">
        <span className="font-semibold">{humanise(role)}</span>
        <span className="truncate text-xs text-muted" title={tokens(expense)}>
          {facts(model, reused ? "reused" : duration(expense.elapsedMs), cost(expense.costUsd))}
        </span>
      </p>
      <span className="mx-auto my-1 w-px bg-edge" />
      <div className="flex flex-col gap-1.5 pt-1 pb-3">
        <Pairs of={said} />
        {error && <Message tone="bad">{error}</Message>}
        {calls.map((call, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a step may make the same call twice.
          <Call key={index} call={call} />
        ))}
        <details onToggle={(event) => setShowsPrompt(event.currentTarget.open)}>
          <summary className="cursor-default text-xs text-muted">Prompt and raw reply</summary>
          {showsPrompt && (
            <div className={`${FORM_GRID} pt-1.5`}>
              <pre className="passage col-span-full max-h-60 overflow-y-auto bg-sunken text-xs">
                {[step.system, step.prompt].filter(Boolean).join("\n\n")}
              </pre>
              <Attempts attempts={step.attempts} />
            </div>
          )}
        </details>
      </div>
    </li>
  );
}

function Pairs({ of }: { of: Record<string, JsonValue> }): ReactNode {
  const inWords = (name: string): string => name.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
  const shown = (value: JsonValue): string => (typeof value === "boolean" ? (value ? "yes" : "no") : asText(value));
  return (
    <dl className="grid grid-cols-[fit-content(35%)_minmax(0,1fr)] gap-x-3 gap-y-0.5 select-text empty:hidden">
      {Object.entries(of).map(([name, value]) => (
        <Fragment key={name}>
          <dt className="truncate text-muted">{inWords(name)}</dt>
          <dd className="max-h-40 overflow-y-auto whitespace-pre-wrap wrap-anywhere">
            {isObject(value) ? <Pairs of={value} /> : shown(value)}
          </dd>
        </Fragment>
      ))}
    </dl>
  );
}

function Call({ call: { tool, arguments: given, state, result, action } }: { call: ToolUse }): ReactNode {
  return (
    <div className="overflow-hidden rounded-md border text-xs">
      <p className="flex items-center justify-between gap-3 bg-sunken px-2.5 py-1">
        <span className="truncate font-mono font-medium">{tool}</span>
        <Status {...STATES[state]} />
      </p>
      <div className="border-t px-2.5 py-1.5 has-[dl:empty]:hidden">
        <Pairs of={isObject(given) ? given : {}} />
      </div>
      <p className="max-h-40 overflow-y-auto border-t px-2.5 py-1.5 whitespace-pre-wrap wrap-anywhere select-text">
        {action && (state === "listed" || result === "Done.")
          ? `${state === "listed" ? "Would" : "Done:"} ${action}.`
          : result}
      </p>
    </div>
  );
}
