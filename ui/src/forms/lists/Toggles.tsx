import { Check } from "lucide-react";
import type { ReactNode } from "react";
import { classes } from "@/lib/classes";

type Props = {
  offered: string[];
  chosen: string[];
  /** Where their order counts, each shows its place in it. */
  ordered?: boolean;
  onChange: (chosen: string[]) => void;
  /** Follows the last of them. */
  children?: ReactNode;
};

/** Names to choose several of. A chosen one that is no longer offered stays, so that it can be unchosen. */
export function Toggles({ offered, chosen, ordered, onChange, children }: Props): ReactNode {
  return (
    <div className="flex max-h-32 flex-wrap gap-1.5 overflow-y-auto p-0.5">
      {[...new Set([...offered, ...chosen])].map((name) => {
        const pressed = chosen.includes(name);
        return (
          <button
            key={name}
            type="button"
            aria-pressed={pressed}
            className={classes(
              "flex items-center gap-1 rounded-md border px-2 py-0.5",
              pressed ? "border-accent bg-accent-soft text-accent" : "border-edge hover:bg-hover",
            )}
            onClick={() => onChange(pressed ? chosen.filter((other) => other !== name) : [...chosen, name])}
          >
            {pressed && !ordered && <Check />}
            {pressed && ordered && <span className="font-semibold tabular-nums">{chosen.indexOf(name) + 1}</span>}
            {name}
          </button>
        );
      })}
      {children}
    </div>
  );
}
