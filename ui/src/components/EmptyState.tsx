import type { ReactNode } from "react";

type Props = { title: string; hint?: string; children?: ReactNode };

/** Fills a pane that has nothing to show with why, and what to do next. */
export function EmptyState({ title, hint, children }: Props): ReactNode {
  return (
    <div className="flex h-full min-h-0 flex-1 flex-col items-center justify-center gap-1 overflow-hidden p-6 text-center">
      <p className="font-semibold">{title}</p>
      {hint && <p className="max-w-lg text-muted wrap-anywhere select-text">{hint}</p>}
      {children && <div className="pointer-events-auto mt-2 flex gap-2">{children}</div>}
    </div>
  );
}
