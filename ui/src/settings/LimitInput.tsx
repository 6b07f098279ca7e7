import type { ReactNode } from "react";
import type { Usd } from "@/api/types";
import { Checkbox, NumberInput } from "@/components/inputs";

/** A limit on spending as it is being typed. An empty amount is a mistake, never a way to say "none". */
export type LimitDraft = { amount: Usd | null; none: boolean };

export function toLimitDraft(limit: Usd | null): LimitDraft {
  return { amount: limit, none: limit === null };
}

/** Only for a submitted form, where the browser has refused an empty amount. */
export function toLimit({ amount, none }: LimitDraft): Usd | null {
  return none ? null : amount;
}

type Props = { noun: string; value: LimitDraft; onChange: (value: LimitDraft) => void };

export function LimitInput({ noun, value, onChange }: Props): ReactNode {
  return (
    <div className="flex items-center gap-1.5 whitespace-nowrap">
      <span className="text-muted">$</span>
      <NumberInput
        label={`The ${noun} in dollars`}
        className="control mr-1.5 w-20"
        min={0}
        required
        disabled={value.none}
        value={value.amount}
        onChange={(amount) => onChange({ ...value, amount })}
      />
      <Checkbox label={`No ${noun}`} value={value.none} onChange={(none) => onChange({ ...value, none })} />
    </div>
  );
}
