import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import { DialogActions } from "@/components/Dialog";
import { Message } from "@/components/Status";

/** A part of a dialog, with its heading in the margin. */
export function Section({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <section aria-label={title} className="grid grid-cols-[6.5rem_minmax(0,1fr)] gap-3 border-t py-3">
      <h3 className="font-semibold">{title}</h3>
      <div className="flex flex-col gap-2.5 wrap-anywhere">{children}</div>
    </section>
  );
}

/** The file itself, for whoever wants to see for themselves. */
export function FileText({ text }: { text: string }): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <details className="group border-t py-3" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary className="flex w-fit list-none items-center gap-1 rounded-sm text-muted hover:text-ink">
        <ChevronRight className="group-open:rotate-90" />
        Show the whole file
      </summary>
      {open && (
        <textarea
          readOnly
          aria-label="The whole file"
          value={text}
          className="control mt-2 h-64 py-1.5 font-mono text-xs"
        />
      )}
    </details>
  );
}

/** A dialog's buttons and its error, which stay in view while the rest scrolls. */
export function Footer({ error, children }: { error: Error | null; children: ReactNode }): ReactNode {
  return (
    <div className="sticky -bottom-5 -mx-5 -mb-5 flex flex-col gap-2 rounded-b-lg border-t bg-surface px-5 pt-2 pb-3">
      {error && <Message tone="bad">{error.message}</Message>}
      <DialogActions>{children}</DialogActions>
    </div>
  );
}
