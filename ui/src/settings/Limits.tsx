import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { call } from "@/api/commands";
import { useCommand } from "@/api/queries";
import type { Settings } from "@/api/types";
import { Button } from "@/components/Button";
import { Field } from "@/components/Field";
import { Form } from "@/components/Form";
import { Message } from "@/components/Status";
import { sameJson } from "@/lib/json";
import { settingsChanged } from "./dialogs";
import { LimitInput, toLimit, toLimitDraft } from "./LimitInput";

export function Limits(): ReactNode {
  const { data: settings, error } = useCommand("get_settings");
  if (error) return <Message tone="bad">{error.message}</Message>;
  return settings && <LimitsForm settings={settings} />;
}

/** Saved on request, so that a half-typed amount never becomes the limit. */
function LimitsForm({ settings }: { settings: Settings }): ReactNode {
  const [cap, setCap] = useState(toLimitDraft(settings.capUsd));
  const [allowance, setAllowance] = useState(toLimitDraft(settings.allowanceUsd));
  const edited = { ...settings, capUsd: toLimit(cap), allowanceUsd: toLimit(allowance) };
  const changed = !sameJson(edited, settings);
  const save = useMutation({
    mutationFn: () => call("save_settings", { settings: edited }),
    onSuccess: settingsChanged,
  });
  return (
    <Form className="col-span-full" onSubmit={save.mutate}>
      <Field half label="Cap per run" hint="A run pauses before it would spend more than this.">
        <LimitInput noun="cap" value={cap} onChange={setCap} />
      </Field>
      <Field half label="Monthly allowance" hint="For all runs and tests in a calendar month.">
        <LimitInput noun="allowance" value={allowance} onChange={setAllowance} />
      </Field>
      {save.error && <Message tone="bad">{save.error.message}</Message>}
      <div className="col-span-full flex items-center gap-3">
        <Button type="submit" variant={changed ? "primary" : "plain"} disabled={!changed}>
          Save limits
        </Button>
        {!changed && save.isSuccess && <Message tone="good">Saved</Message>}
      </div>
    </Form>
  );
}
