import { Search } from "lucide-react";
import { Fragment, type KeyboardEvent, type ReactNode, useId, useState } from "react";
import { matches } from "@/lib/names";

export type Item = {
  key: string;
  label: string;
  /** Shown to the right of the label. */
  note?: string;
  /** Shown beneath the label. */
  description?: string;
  /** Items of one group must be adjacent. */
  group?: string;
  icon?: ReactNode;
  pick: () => void;
};

type Props = { label: string; items: Item[]; onPicked: () => void };

/** The items that match, narrowed to those that match by name if any do. */
function find(items: Item[], search: string): Item[] {
  const byName = items.filter((item) => matches(item.label, search));
  if (byName.length > 0) return byName;
  return items.filter((item) => matches([item.key, item.label, item.description, item.group].join(" "), search));
}

function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest" });
}

/** A list to pick from by typing, by the arrow keys or by clicking. */
export function SearchList({ label, items, onPicked }: Props): ReactNode {
  const id = useId();
  const [search, setSearch] = useState("");
  const [active, setActive] = useState(0);
  const shown = find(items, search);

  const pick = (item: Item): void => {
    onPicked();
    item.pick();
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === "ArrowDown") setActive(Math.min(active + 1, Math.max(shown.length - 1, 0)));
    else if (event.key === "ArrowUp") setActive(Math.max(active - 1, 0));
    else if (event.key === "Enter" && shown[active]) pick(shown[active]);
    else return;
    event.preventDefault();
  };

  return (
    <>
      <label className="flex h-9 shrink-0 items-center gap-2 border-b px-3">
        <Search className="text-muted" />
        <input
          role="combobox"
          aria-label={label}
          aria-expanded
          aria-controls={id}
          aria-activedescendant={`${id}-${active}`}
          placeholder={label}
          className="min-w-0 flex-1 outline-none"
          value={search}
          onChange={(event) => {
            setSearch(event.target.value);
            setActive(0);
          }}
          onKeyDown={onKeyDown}
        />
      </label>
      <div id={id} role="listbox" aria-label={label} className="max-h-80 overflow-y-auto p-1">
        {shown.map((item, index) => (
          <Fragment key={item.key}>
            {item.group !== shown[index - 1]?.group && (
              <div className="px-2 pt-1.5 pb-0.5 text-xs font-medium text-muted">{item.group}</div>
            )}
            <div
              id={`${id}-${index}`}
              ref={index === active ? reveal : undefined}
              role="option"
              aria-selected={index === active}
              className="option aria-selected:bg-hover"
              onPointerMove={() => setActive(index)}
              onClick={() => pick(item)}
            >
              {item.icon}
              <div className="min-w-0 flex-auto">
                <div className="truncate">{item.label}</div>
                {item.description && <div className="line-clamp-2 text-xs text-muted">{item.description}</div>}
              </div>
              {item.note && <span className="max-w-3/5 shrink-0 truncate text-xs text-muted">{item.note}</span>}
            </div>
          </Fragment>
        ))}
        {shown.length === 0 && <p className="p-2 text-muted">Nothing matches. Try fewer letters.</p>}
      </div>
    </>
  );
}
