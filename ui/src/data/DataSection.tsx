import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

type Props = {
  title: string;
  /** The button that adds one more. */
  add: ReactNode;
  /** Its `DataLine`s. */
  children: ReactNode;
};

export function DataSection({ title, add, children }: Props): ReactNode {
  return (
    <section aria-label={title}>
      <div className="flex h-8 items-center justify-between pl-2">
        <h2 className="font-semibold">{title}</h2>
        {add}
      </div>
      <ul>{children}</ul>
    </section>
  );
}

type LineProps = { icon: LucideIcon; name: string; note?: ReactNode; current: boolean; onChoose: () => void };

export function DataLine({ icon: Icon, name, note, current, onChoose }: LineProps): ReactNode {
  return (
    <li>
      <button
        type="button"
        aria-current={current}
        className="flex h-8 w-full items-center gap-2 rounded-md px-2 text-left -outline-offset-2 hover:bg-hover aria-[current=true]:bg-selected"
        onClick={onChoose}
      >
        <Icon className="text-muted" />
        <span className="flex-1 truncate">{name}</span>
        <span className="text-xs text-muted tabular-nums">{note}</span>
      </button>
    </li>
  );
}
