import type { ReactNode } from "react";
import type { AttemptView } from "@/api/types";
import { Field } from "@/components/Field";
import { Message } from "@/components/Status";
import { cost, count, dateTime, duration, facts } from "@/lib/format";

const PURPOSES: Record<AttemptView["purpose"], string> = {
  first: "Reply",
  retry: "Retry",
  repair: "Repair",
  fallback: "Fallback",
};

/** "0.9 s · 148 tokens in, 44 out · under $0.0001" */
export function attemptFacts({ elapsedMs, inputTokens, outputTokens, costUsd }: AttemptView): string {
  return facts(
    elapsedMs !== null && duration(elapsedMs),
    inputTokens !== null && outputTokens !== null && `${count(inputTokens)} tokens in, ${count(outputTokens)} out`,
    cost(costUsd),
  );
}

/** Every call made for a row, with its raw reply. */
export function Attempts({ attempts }: { attempts: AttemptView[] }): ReactNode {
  return attempts.map((attempt, index) => (
    <Field
      // biome-ignore lint/suspicious/noArrayIndexKey: attempts are only ever appended.
      key={index}
      label={PURPOSES[attempt.purpose]}
      aside={<span className="truncate">{attemptFacts(attempt)}</span>}
      hint={facts(
        attempt.model,
        dateTime(attempt.sentAt),
        attempt.batched && "by batch, at half price",
        attempt.rowsInCall > 1 &&
          `one call for ${attempt.rowsInCall} rows, of which the tokens and the cost are this row's share`,
      )}
    >
      {attempt.pack && index < attempts.length - 1 && (
        <details>
          <summary className="cursor-pointer text-muted">What this call asked</summary>
          <pre className="passage max-h-60 overflow-y-auto bg-sunken text-xs">
            {[attempt.pack.system, attempt.pack.prompt].filter(Boolean).join("\n\n")}
          </pre>
        </details>
      )}
      {attempt.reply !== null && (
        <pre className="passage max-h-60 overflow-y-auto bg-sunken text-xs">{attempt.reply}</pre>
      )}
      {attempt.error !== null && <Message tone="bad">{attempt.error}</Message>}
      {attempt.reply === null && attempt.error === null && (
        <Message tone="warn">
          {attempt.batched
            ? "Its batch has not been collected yet."
            : "No reply was recorded. The call may have been billed."}
        </Message>
      )}
    </Field>
  ));
}
