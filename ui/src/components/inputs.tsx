import type { ComponentProps, ReactNode } from "react";
import { useDraft } from "@/lib/useDraft";

type Props<Value, Tag extends "input" | "textarea" = "input"> = Omit<ComponentProps<Tag>, "value" | "onChange"> & {
  label: string;
  value: Value;
  onChange: (value: Value) => void;
};

export function TextInput({ label, onChange, ...props }: Props<string>): ReactNode {
  return (
    <input
      aria-label={label}
      className="control"
      spellCheck={false}
      autoComplete="off"
      autoCapitalize="off"
      onChange={(event) => onChange(event.target.value)}
      {...props}
    />
  );
}

export function TextArea({ label, onChange, ...props }: Props<string, "textarea">): ReactNode {
  return (
    <textarea
      aria-label={label}
      rows={4}
      className="control py-1.5"
      onChange={(event) => onChange(event.target.value)}
      {...props}
    />
  );
}

/** Empty is null. */
export function NumberInput({ value, onChange, ...props }: Props<number | null>): ReactNode {
  const [text, setText] = useDraft(
    value,
    onChange,
    (number) => String(number ?? ""),
    (typed) => (typed === "" ? null : Number(typed)),
  );
  return <TextInput type="number" step="any" value={text} onChange={setText} {...props} />;
}

export function Checkbox({ label, value, onChange, ...props }: Props<boolean>): ReactNode {
  return (
    <label className="flex w-fit items-center gap-1.5">
      <input type="checkbox" checked={value} onChange={(event) => onChange(event.target.checked)} {...props} />
      {label}
    </label>
  );
}
