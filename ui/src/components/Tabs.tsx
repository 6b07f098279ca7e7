import { Tabs as Radix } from "radix-ui";
import type { ReactNode } from "react";

type RootProps<T> = { value: T; onChange: (value: T) => void; children: ReactNode };

/** A whole screen: a top bar holding a `TabList`, above `TabPanel`s. */
export function TabScreen<T extends string>({ value, onChange, children }: RootProps<T>): ReactNode {
  return (
    <Radix.Root value={value} onValueChange={(next) => onChange(next as T)} className="flex h-full flex-col">
      {children}
    </Radix.Root>
  );
}

export function TabList({ label, tabs }: { label: string; tabs: Record<string, string> }): ReactNode {
  return (
    <Radix.List aria-label={label} className="ml-6 flex gap-3 self-stretch">
      {Object.entries(tabs).map(([value, title]) => (
        <Radix.Trigger
          key={value}
          value={value}
          className="-mb-px border-y-2 border-transparent px-1.5 text-muted -outline-offset-4 hover:text-ink aria-selected:border-b-accent aria-selected:text-ink"
        >
          {title}
        </Radix.Trigger>
      ))}
    </Radix.List>
  );
}

export function TabPanel({ value, children }: { value: string; children: ReactNode }): ReactNode {
  return (
    <Radix.Content value={value} tabIndex={undefined} className="min-h-0 flex-1">
      {children}
    </Radix.Content>
  );
}
