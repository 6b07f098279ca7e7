import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { call } from "@/api/commands";
import { useCommand } from "@/api/queries";
import type { Settings } from "@/api/types";
import { Button } from "@/components/Button";
import { Field } from "@/components/Field";
import { Checkbox, NumberInput } from "@/components/inputs";
import { Message } from "@/components/Status";
import { settingsChanged } from "./dialogs";

export function CapField(): ReactNode {
  const { data: settings, error } = useCommand("get_settings");
  return (
    <Field label="Cap per run" hint="A run pauses before it would spend more than this, and keeps every answer it has.">
      {error && <Message tone="bad">{error.message}</Message>}
      {settings && <CapForm settings={settings} />}
    </Field>
  );
}

/** Saved on request: a half-typed amount, or an empty box, must never become the cap. */
function CapForm({ settings }: { settings: Settings }): ReactNode {
  const [amount, setAmount] = useState(settings.capUsd);
  const [uncapped, setUncapped] = useState(settings.capUsd === null);
  const capUsd = uncapped ? null : amount;
  const save = useMutation({
    mutationFn: () => call("save_settings", { settings: { ...settings, capUsd } }),
    onSuccess: settingsChanged,
  });
  const changed = capUsd !== settings.capUsd && (uncapped || amount !== null);
  return (
    <form
      className="flex items-center gap-3"
      onSubmit={(event) => {
        event.preventDefault();
        save.mutate();
      }}
    >
      <span className="-mr-1.5 text-muted">$</span>
      <NumberInput
        label="Cap in dollars"
        className="control w-28"
        min={0}
        required
        disabled={uncapped}
        value={amount}
        onChange={setAmount}
      />
      <Checkbox label="No cap" value={uncapped} onChange={setUncapped} />
      {changed && (
        <Button type="submit" variant="primary">
          Save cap
        </Button>
      )}
      {!changed && save.isSuccess && <Message tone="good">Saved</Message>}
      {save.error && <Message tone="bad">{save.error.message}</Message>}
    </form>
  );
}
