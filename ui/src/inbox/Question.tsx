import { type ReactNode, useRef, useState } from "react";
import type { AskView, InboxEntry } from "@/api/types";
import { isWithin, useShortcuts } from "@/lib/shortcuts";
import { focusList } from "./AskList";
import { Cells, KeyButton, Sheet, TextBox } from "./parts";
import { answer } from "./review";

/** What is typed and not sent yet, kept while the user looks at other rows. */
const drafts = new Map<string, string>();

/** An agent's question about a row. An answer cannot be taken back, so a choice only fills it in. */
export function Question({ entry, ask }: { entry: InboxEntry; ask: AskView }): ReactNode {
  const place = `${entry.id}/${ask.number}`;
  const [text, setText] = useState(drafts.get(place) ?? "");
  const box = useRef<HTMLTextAreaElement>(null);
  const choices = ask.released ? [] : ask.choices;
  const canSend = !ask.released && text.trim() !== "";

  const write = (next: string): void => {
    drafts.set(place, next);
    setText(next);
    box.current?.focus();
  };
  const send = (): void => {
    if (!canSend) return;
    answer(entry, ask.number, text);
    focusList();
  };
  const picks = Object.fromEntries(choices.map((choice, at) => [at + 1, () => write(choice)]));
  useShortcuts({ ...picks, E: () => write(text), "Mod+Enter": send }, ({ target }) => !isWithin(target, "textarea"));

  const actions = (
    <>
      <KeyButton chord="Mod+Enter" variant="primary" disabled={!canSend} onClick={send}>
        Send answer
      </KeyButton>
      <KeyButton chord="E" disabled={ask.released} onClick={() => write(text)}>
        Write
      </KeyButton>
    </>
  );
  return (
    <Sheet entry={entry} ask={ask} actions={actions}>
      <p className="passage col-span-full bg-accent-faint">{ask.question}</p>
      {choices.length > 0 && (
        <div className="col-span-full flex flex-wrap gap-2">
          {choices.map((choice, at) => (
            <KeyButton
              key={choice}
              chord={`${at + 1}`}
              className="max-w-full"
              aria-pressed={text === choice}
              onClick={() => write(choice)}
            >
              <span className="truncate">{choice}</span>
            </KeyButton>
          ))}
        </div>
      )}
      {ask.released ? (
        ask.answer && <p className="passage col-span-full">{ask.answer}</p>
      ) : (
        <TextBox
          ref={box}
          label="Your answer"
          placeholder="Your answer"
          value={text}
          onChange={write}
          onSubmit={send}
        />
      )}
      <h4 className="col-span-full pt-2 font-medium">The row that it is about</h4>
      <Cells entry={entry} ask={ask} columns={entry.columns} />
    </Sheet>
  );
}
