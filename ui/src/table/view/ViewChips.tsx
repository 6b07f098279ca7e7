import { ArrowDown, ArrowUp, Funnel, type LucideIcon, X } from "lucide-react";
import type { ReactNode } from "react";
import type { View } from "@/api/types";
import { describe, withTest } from "./view";

type Props = { view: View; onChange: (view: View) => void; children: ReactNode };

/** The sort and the filters that are in force, since their columns may be out of sight. */
export function ViewChips({ view, onChange, children }: Props): ReactNode {
  const { sort, conditions = [] } = view;
  if (!sort && conditions.length === 0) return null;
  return (
    <div className="flex shrink-0 flex-wrap items-center gap-1.5 border-b px-4 py-1 text-xs">
      {sort && (
        <Chip
          icon={sort.descending ? ArrowDown : ArrowUp}
          text={`Sorted by ${sort.column}`}
          onRemove={() => onChange({ ...view, sort: undefined })}
        />
      )}
      {conditions.map((condition) => (
        <Chip
          key={condition.column}
          icon={Funnel}
          text={describe(condition)}
          onRemove={() => onChange(withTest(view, condition.column, undefined))}
        />
      ))}
      {children}
    </div>
  );
}

function Chip({ icon: Icon, text, onRemove }: { icon: LucideIcon; text: string; onRemove: () => void }): ReactNode {
  return (
    <button
      type="button"
      aria-label={`Remove: ${text}`}
      className="chip flex max-w-80 items-center gap-1"
      onClick={onRemove}
    >
      <Icon className="size-3" />
      <span className="truncate">{text}</span>
      <X className="size-3" />
    </button>
  );
}
