import { type ReactNode, useEffect, useRef } from "react";
import { useCommand } from "@/api/queries";
import { Field } from "@/components/Field";
import { TextInput } from "@/components/inputs";
import type { Choice } from "@/components/Segmented";
import { Select } from "@/components/Select";
import type { ProviderForm } from "./form";

const PLACES: Choice<ProviderForm["keyIn"]>[] = [
  { value: "keychain", label: "In the keychain" },
  { value: "env", label: "In a variable" },
];

export function KeyField({
  form,
  onChange,
}: {
  form: ProviderForm;
  onChange: (part: Partial<ProviderForm>) => void;
}): ReactNode {
  const inKeychain = form.keyIn === "keychain";
  const needsKey = useCommand("provider_kinds").data?.find(({ kind }) => kind === form.kind)?.needsKey;
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    // Once a provider is chosen, only its key is left to give. The list that it was chosen from has to close first.
    if (needsKey && form.kind) setTimeout(() => input.current?.focus());
  }, [needsKey, form.kind]);
  const hint = inKeychain
    ? "Kept in this computer's keychain, never in a workflow. "
    : "Read from this environment variable, which must be set when Rowmill starts.";
  return (
    <Field label="Key" aside={!needsKey && "optional"} hint={hint}>
      <div className="flex gap-2">
        {inKeychain ? (
          <TextInput
            ref={input}
            type="password"
            required={needsKey && !form.hasStoredKey}
            label="Key"
            placeholder={form.hasStoredKey ? "Leave empty to keep the stored key" : "Paste the key"}
            value={form.key}
            onChange={(key) => onChange({ key })}
          />
        ) : (
          <TextInput
            label="Environment variable"
            placeholder="Its name, such as OPENAI_API_KEY"
            required
            value={form.variable}
            onChange={(variable) => onChange({ variable })}
          />
        )}
        <Select
          label="Where the key is kept"
          className="control w-36 shrink-0"
          choices={PLACES}
          value={form.keyIn}
          onChange={(keyIn) => onChange({ keyIn })}
        />
      </div>
    </Field>
  );
}
