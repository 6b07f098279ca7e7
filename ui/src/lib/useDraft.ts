import { useState } from "react";
import { sameJson } from "./json";

/**
 * Edits a value through a looser form of it, such as "1." for a number or two columns of one name. The draft stays as
 * typed while the value is the one it produced, and gives way when the value changes from elsewhere, as in an undo.
 */
export function useDraft<Value, Draft>(
  value: Value,
  onChange: (value: Value) => void,
  toDraft: (value: Value) => Draft,
  toValue: (draft: Draft) => Value,
): [Draft, (draft: Draft) => void] {
  const [held, setHeld] = useState<{ draft: Draft; value: Value } | null>(null);
  const setDraft = (draft: Draft): void => {
    const next = toValue(draft);
    setHeld({ draft, value: next });
    onChange(next);
  };
  return [held && sameJson(held.value, value) ? held.draft : toDraft(value), setDraft];
}
