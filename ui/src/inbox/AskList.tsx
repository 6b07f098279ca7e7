import { Pencil } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useRef } from "react";
import type { AskView, InboxEntry } from "@/api/types";
import { TONE_TEXT } from "@/components/tones";
import { classes } from "@/lib/classes";
import { count } from "@/lib/format";
import { isWithin, useShortcuts } from "@/lib/shortcuts";
import { ROW_HEIGHT } from "@/table/grid/scroll";
import { useRowScroll } from "@/table/grid/useRowScroll";
import { lookOf, textOf, useAsks } from "./asks";
import { move, useReview } from "./review";

const LIST = "asks";
const MOST_CHARS = 200;

/** Where the keys work. */
export function focusList(): void {
  document.getElementById(LIST)?.focus();
}

function gist(entry: InboxEntry, ask: AskView): string {
  // Drafts often begin alike, and the first column tells them apart.
  const columns =
    entry.editable.length > 0 ? [...new Set([...entry.columns.slice(0, 1), ...entry.editable])] : entry.columns;
  return (ask.question || columns.map((column) => textOf(entry, ask, column)).join(" · ")).slice(0, MOST_CHARS);
}

/** Every row of a request, of which only those in view are fetched and drawn. */
export function AskList({ entry }: { entry: InboxEntry }): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const { cursor, anchor } = useReview();
  const { positions, top, height, pageRows, show } = useRowScroll(scroller, entry.total, 0);
  const numbers = positions.map((position) => position + 1);
  const askAt = useAsks(entry.id, numbers);

  const reveal = useEffectEvent(show);
  useEffect(() => void (pageRows > 1 && reveal(cursor - 1)), [cursor, pageRows]);
  useEffect(focusList, []);
  const by = (rows: number, extend?: boolean) => (): void => move(entry, (from) => from + rows, extend);
  useShortcuts(
    {
      ArrowDown: by(1),
      ArrowUp: by(-1),
      J: by(1),
      K: by(-1),
      "Shift+ArrowDown": by(1, true),
      "Shift+ArrowUp": by(-1, true),
      PageDown: by(pageRows),
      PageUp: by(-pageRows),
      Home: by(-entry.total),
      End: by(entry.total),
    },
    ({ target }) => !isWithin(target, "textarea, [data-scrolls]"),
  );

  return (
    <div
      ref={scroller}
      id={LIST}
      role="listbox"
      aria-label="Rows"
      aria-multiselectable
      aria-activedescendant={numbers.includes(cursor) ? `${LIST}-${cursor}` : undefined}
      tabIndex={0}
      className="group overflow-y-auto outline-none"
    >
      <div className="box-border" style={{ height, paddingTop: top }}>
        {numbers.map((number) => {
          const ask = askAt(number);
          const look = ask && lookOf(ask);
          return (
            // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the list has the focus and the keys
            <div
              key={number}
              id={`${LIST}-${number}`}
              role="option"
              aria-selected={Math.min(cursor, anchor) <= number && number <= Math.max(cursor, anchor)}
              aria-posinset={number}
              aria-setsize={entry.total}
              style={{ height: ROW_HEIGHT }}
              className={classes(
                "flex items-center gap-2 border-b px-3 -outline-offset-2 outline-accent hover:bg-sunken aria-selected:bg-selected",
                number === cursor && "group-focus:outline-2",
              )}
              onClick={({ shiftKey }) => move(entry, () => number, shiftKey)}
            >
              {look && <look.icon role="img" aria-label={look.word} className={TONE_TEXT[look.tone]} />}
              <span className="text-xs text-muted tabular-nums">{count(number)}</span>
              <span className={classes("flex-1 truncate", ask?.decision && "text-muted")}>
                {ask && gist(entry, ask)}
              </span>
              {ask && Object.keys(ask.edits).length > 0 && (
                <Pencil role="img" aria-label="Edited" className="text-muted" />
              )}
            </div>
          );
        })}
      </div>
    </div>
  );
}
