import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { query } from "@/api/queries";
import type { RunId } from "@/api/types";
import { Field } from "@/components/Field";
import { Checkbox } from "@/components/inputs";
import { plural } from "@/lib/format";

type Props = { run: RunId; value: boolean; onChange: (resend: boolean) => void };

/** Shown only where a run has web calls that may or may not have taken effect. */
export function ResendField({ run, ...props }: Props): ReactNode {
  const { data: calls } = useQuery({ ...query("unknown_calls", { run }), gcTime: 0 });
  if (!calls) return null;
  return (
    <Field
      label="Outcome unknown"
      hint="Look at the site or the tool first: a call that did take effect would be made twice."
    >
      <Checkbox label={`Send ${plural(calls, "web call")} again`} {...props} />
    </Field>
  );
}
