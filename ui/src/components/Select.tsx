import { Check, ChevronDown } from "lucide-react";
import { Select as Radix } from "radix-ui";
import type { ReactNode } from "react";
import { classes } from "@/lib/classes";
import { keepMovedFocus } from "./Popover";
import type { Choice } from "./Segmented";

type Props<T> = {
  label: string;
  choices: Choice<T>[];
  value: T;
  onChange: (value: T) => void;
  /** Shown while `value` is none of the choices. */
  placeholder?: string;
  className?: string;
};

export function Select<T>({
  label,
  choices,
  value,
  onChange,
  placeholder,
  className = "control",
}: Props<T>): ReactNode {
  const chosen = choices.findIndex((choice) => choice.value === value);
  const choose = (index: string): void => {
    const choice = choices[Number.parseInt(index, 10)];
    if (choice) onChange(choice.value);
  };
  return (
    <Radix.Root value={chosen < 0 ? "" : String(chosen)} onValueChange={choose}>
      <Radix.Trigger aria-label={label} className={classes("flex items-center justify-between gap-1", className)}>
        <span className="truncate">{choices[chosen]?.label ?? placeholder ?? String(value)}</span>
        <ChevronDown className="text-muted" />
      </Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          position="popper"
          onCloseAutoFocus={keepMovedFocus}
          sideOffset={4}
          className="floating max-h-72 min-w-(--radix-select-trigger-width) p-1"
        >
          <Radix.Viewport>
            {choices.map((choice, index) => (
              <Radix.Item
                key={JSON.stringify([choice.value, choice.label])}
                value={String(index)}
                className="option justify-between"
              >
                <Radix.ItemText>{choice.label}</Radix.ItemText>
                <Check className={classes("text-accent", index !== chosen && "invisible")} />
              </Radix.Item>
            ))}
          </Radix.Viewport>
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
