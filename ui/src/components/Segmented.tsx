import { RadioGroup } from "radix-ui";
import type { ReactNode } from "react";
import { classes } from "@/lib/classes";

export type Choice<T> = { value: T; label: string; className?: string };

type Props<T> = { label: string; choices: Choice<T>[]; value: T; onChange: (value: T) => void; warn?: boolean };

export function Segmented<T>({ label, choices, value, onChange, warn }: Props<T>): ReactNode {
  return (
    <RadioGroup.Root
      aria-label={label}
      value={String(choices.findIndex((choice) => choice.value === value))}
      onValueChange={(index) => onChange((choices[Number(index)] as Choice<T>).value)}
      className={classes(
        "flex h-8 w-fit shrink-0 divide-x overflow-hidden rounded-md border",
        warn ? "border-warn-edge" : "border-edge",
      )}
    >
      {choices.map((choice, index) => (
        <RadioGroup.Item
          key={String(choice.value)}
          value={String(index)}
          className={classes(
            "px-3 whitespace-nowrap tabular-nums -outline-offset-2 hover:bg-sunken aria-checked:font-medium",
            warn ? "aria-checked:bg-warn-soft aria-checked:text-warn" : "aria-checked:bg-hover",
            choice.className,
          )}
        >
          {choice.label}
        </RadioGroup.Item>
      ))}
    </RadioGroup.Root>
  );
}
