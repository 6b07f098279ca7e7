import { Plus, X } from "lucide-react";
import type { ReactNode } from "react";
import { Button, IconButton } from "@/components/Button";
import { Field } from "@/components/Field";
import { Checkbox, TextInput } from "@/components/inputs";
import type { NamedValue } from "./form";

type Props = {
  title: string;
  noun: string;
  firstName: string;
  mayBePlain?: boolean;
  value: NamedValue[];
  onChange: (value: NamedValue[]) => void;
};

/** A program's environment variables, or the headers that are sent to an address. */
export function ValueList({ title, noun, firstName, mayBePlain, value: rows, onChange }: Props): ReactNode {
  const blank = { name: rows.length === 0 ? firstName : "", value: "", isSecret: true };
  const add = (
    <Button variant="quiet" onClick={() => onChange([...rows, blank])}>
      <Plus />
      Add a {noun}
    </Button>
  );
  return (
    <Field label={title} aside={add} hint="Secrets are kept in this computer's keychain, and cannot be read back.">
      {rows.map((row, index) => {
        const which = `${noun} ${index + 1}`;
        const change = (part: Partial<NamedValue>): void => onChange(rows.with(index, { ...row, ...part }));
        return (
          // biome-ignore lint/suspicious/noArrayIndexKey: a row has no identity but its place
          <div key={index} className="flex items-center gap-2">
            <TextInput
              label={`Name of ${which}`}
              required
              placeholder="Name"
              value={row.name}
              onChange={(name) => change({ name })}
            />
            <TextInput
              label={`Value of ${which}`}
              type={row.isSecret ? "password" : "text"}
              placeholder={placeholderOf(row)}
              value={row.value}
              onChange={(value) => change({ value })}
            />
            {mayBePlain && (
              <Checkbox
                label="Secret"
                aria-label={`The ${which} is secret`}
                value={row.isSecret}
                onChange={(isSecret) => change({ isSecret })}
              />
            )}
            <IconButton icon={X} label={`Remove ${which}`} onClick={() => onChange(rows.toSpliced(index, 1))} />
          </div>
        );
      })}
    </Field>
  );
}

function placeholderOf({ isSecret, stored }: NamedValue): string {
  if (!isSecret || !stored) return "Value";
  return stored.variable ? `From $${stored.variable}` : "Unchanged";
}
