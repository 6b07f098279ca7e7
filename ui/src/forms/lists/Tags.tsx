import { X } from "lucide-react";
import { type ClipboardEvent, type KeyboardEvent, type ReactNode, useState } from "react";
import { TextInput } from "@/components/inputs";

type Props = {
  label: string;
  placeholder: string;
  value: string[];
  onChange: (tags: string[]) => void;
  /** Whether it takes the focus when it appears empty. */
  takesFocus?: boolean;
};

/** A few short texts. Enter, or leaving the box, adds what was typed. */
export function Tags({ label, placeholder, value, onChange, takesFocus = true }: Props): ReactNode {
  const [typed, setTyped] = useState("");
  const add = (text: string): void => {
    const tags = text
      .split("\n")
      .map((line) => line.trim())
      .filter(Boolean);
    if (tags.length > 0) onChange([...new Set([...value, ...tags])]);
    setTyped("");
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== "Enter") return;
    add(typed);
    if (!event.ctrlKey && !event.metaKey) event.preventDefault();
  };
  const onPaste = (event: ClipboardEvent): void => {
    const text = event.clipboardData.getData("text/plain");
    if (!text.includes("\n")) return;
    event.preventDefault();
    add(typed + text);
  };
  return (
    <div className="flex flex-wrap items-center gap-x-1 bg-sunken has-[button]:pl-2">
      {value.map((tag) => (
        <span
          key={tag}
          className="my-0.5 flex max-w-full items-center gap-1 rounded border bg-surface px-1.5 text-xs leading-5"
        >
          <span className="truncate" title={tag}>
            {tag}
          </span>
          <button
            type="button"
            aria-label={`Remove ${tag}`}
            className="text-muted hover:text-ink"
            onClick={() => onChange(value.filter((other) => other !== tag))}
          >
            <X className="size-3" />
          </button>
        </span>
      ))}
      <TextInput
        label={label}
        placeholder={placeholder}
        autoFocus={takesFocus && value.length === 0}
        className="control-cell h-7 w-28 flex-1 text-xs"
        value={typed}
        onChange={setTyped}
        onKeyDown={onKeyDown}
        onPaste={onPaste}
        onBlur={() => add(typed)}
      />
    </div>
  );
}
