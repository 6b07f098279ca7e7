import type { ComponentProps, ReactNode } from "react";
import type { AskView, InboxEntry } from "@/api/types";
import { Button } from "@/components/Button";
import { TextArea } from "@/components/inputs";
import { Status } from "@/components/Status";
import { count } from "@/lib/format";
import { chordLabel, chordOf } from "@/lib/shortcuts";
import { focusList } from "./AskList";
import { lookOf, textOf } from "./asks";

type Props = { entry: InboxEntry; ask: AskView };
type SheetProps = { entry: InboxEntry; ask: AskView | undefined; actions: ReactNode; children: ReactNode };

/** The row under review, above the buttons that deal with it. */
export function Sheet({ entry, ask, actions, children }: SheetProps): ReactNode {
  return (
    <div className="flex min-w-0 flex-col">
      {entry.instructions && (
        <p className="max-h-24 shrink-0 overflow-y-auto border-b border-note-edge bg-note px-5 py-2 whitespace-pre-wrap wrap-anywhere select-text">
          {entry.instructions}
        </p>
      )}
      <section
        key={ask?.number}
        aria-label="Row under review"
        data-scrolls
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a long row is scrolled with the arrow keys
        tabIndex={0}
        className="min-h-0 flex-1 overflow-y-auto px-5 py-4 -outline-offset-2"
      >
        {ask && (
          <div className="grid max-w-4xl grid-cols-[fit-content(9rem)_minmax(0,1fr)] gap-x-5 gap-y-2.5">
            <div className="col-span-full flex items-center gap-3">
              <h3 className="font-semibold">
                Row {count(ask.number)} of {count(entry.total)}
              </h3>
              <Status {...lookOf(ask)} />
              {ask.released && <span className="text-muted">It has gone on with its run.</span>}
            </div>
            {children}
          </div>
        )}
      </section>
      <div className="flex shrink-0 flex-wrap items-center gap-2 border-t px-5 py-2">{actions}</div>
    </div>
  );
}

export function Cells({ entry, ask, columns }: Props & { columns: string[] }): ReactNode {
  return columns.map((column) => (
    <div key={column} className="contents">
      <span className="text-muted wrap-anywhere">{column}</span>
      <p className="cursor-text whitespace-pre-wrap wrap-anywhere select-text">{textOf(entry, ask, column)}</p>
    </div>
  ));
}

type BoxProps = ComponentProps<typeof TextArea> & { onSubmit: () => void };

/** A text box as tall as its text. Escape leaves it, and so does Mod+Enter, which submits. */
export function TextBox({ onSubmit, ...props }: BoxProps): ReactNode {
  return (
    <div className="relative col-span-full">
      {/* A text area cannot size itself to its text, so an unseen copy of the text does it. */}
      <div aria-hidden className="control invisible py-1.5 whitespace-pre-wrap wrap-anywhere">
        {props.value}{" "}
      </div>
      <TextArea
        {...props}
        className="control absolute inset-0 h-full resize-none overflow-hidden py-1.5 wrap-anywhere"
        onKeyDown={(event) => {
          const chord = chordOf(event);
          if (chord !== "Escape" && chord !== "Mod+Enter") return;
          event.preventDefault();
          focusList();
          if (chord === "Mod+Enter") onSubmit();
        }}
      />
    </div>
  );
}

export function KeyButton({ chord, children, ...props }: ComponentProps<typeof Button> & { chord: string }): ReactNode {
  return (
    <Button aria-keyshortcuts={chord.replace("Mod", "Control")} {...props}>
      {children}
      <kbd aria-hidden className="rounded border border-current/30 px-1 font-sans text-xs font-normal">
        {chordLabel(chord)}
      </kbd>
    </Button>
  );
}
