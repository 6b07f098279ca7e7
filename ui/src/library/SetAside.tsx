import { ChevronRight, ShieldQuestion } from "lucide-react";
import type { ReactNode } from "react";
import { useCommand } from "@/api/queries";
import { Button } from "@/components/Button";
import { count } from "@/lib/format";
import { openReview } from "@/sharing/dialogs";
import { erase, nameOf, restore } from "./actions";

/** Imports that have not been allowed. */
export function HeldList(): ReactNode {
  const entries = useCommand("list_shelf", { shelf: "held" }).data ?? [];
  if (entries.length === 0) return null;
  return (
    <ul
      aria-label="Imports to review"
      className="divide-y divide-warn-edge rounded-xl border border-warn-edge bg-warn-soft"
    >
      {entries.map((entry) => (
        <li key={entry.id} className="flex items-center gap-3 px-4 py-2.5">
          <ShieldQuestion className="size-4 text-warn" />
          <p className="min-w-0 flex-1">
            <span className="block truncate font-semibold">{nameOf(entry)}</span>
            <span className="text-warn">Imported. It can do nothing until you allow it.</span>
          </p>
          <Button aria-label={`Review ${nameOf(entry)}`} onClick={() => openReview(entry.id)}>
            Review…
          </Button>
        </li>
      ))}
    </ul>
  );
}

export function DeletedList(): ReactNode {
  const entries = useCommand("list_shelf", { shelf: "deleted" }).data ?? [];
  if (entries.length === 0) return null;
  return (
    <details className="group -mt-3">
      <summary className="flex w-fit list-none items-center gap-1 rounded-sm text-muted hover:text-ink">
        <ChevronRight className="group-open:rotate-90" />
        Deleted ({count(entries.length)})
      </summary>
      <ul aria-label="Deleted workflows" className="mt-2 divide-y rounded-xl border border-edge bg-surface">
        {entries.map((entry) => (
          <li key={entry.id} className="flex items-center gap-1 py-1.5 pr-2 pl-4">
            <span className="flex-1 truncate">{nameOf(entry)}</span>
            <Button variant="quiet" aria-label={`Restore ${nameOf(entry)}`} onClick={() => restore(entry)}>
              Restore
            </Button>
            <Button variant="quiet" aria-label={`Erase ${nameOf(entry)}`} onClick={() => erase(entry)}>
              Erase…
            </Button>
          </li>
        ))}
      </ul>
    </details>
  );
}
