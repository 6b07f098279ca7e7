import type { ReactNode } from "react";

/** The bar across the top of a screen. */
export function TopBar({ children }: { children: ReactNode }): ReactNode {
  return <header className="flex h-12 shrink-0 items-center gap-2 border-b px-4">{children}</header>;
}

/** The bar across the top of a pane. */
export function PaneBar({ title, children }: { title: string; children?: ReactNode }): ReactNode {
  return (
    <div className="flex h-11 shrink-0 items-center gap-3 border-b px-4">
      <h2 className="max-w-60 shrink-0 truncate font-semibold">{title}</h2>
      {children}
    </div>
  );
}

export function Spacer(): ReactNode {
  return <span className="flex-1" />;
}
