import { type KeyboardEvent, type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";
import { TextArea } from "@/components/inputs";
import { chordOf } from "@/lib/shortcuts";

type Props = {
  label: string;
  initial: string;
  /** Hands the focus back to the grid, whose cursor then moves as for this key. */
  onLeave: (key: string | null) => void;
  /** Null if the edit is given up. */
  onDone: (text: string | null) => void;
};

const MOVES: Record<string, string | null> = {
  Enter: "ArrowDown",
  Tab: "ArrowRight",
  "Shift+Tab": "ArrowLeft",
  Escape: null,
};

/** What is typed is kept however the cell is left, except by Escape. Shift+Enter starts a new line. */
export function CellEditor({ label, initial, onLeave, onDone }: Props): ReactNode {
  const [text, setText] = useState(initial);
  const isDone = useRef(false);
  const finish = (kept: string | null): void => {
    if (!isDone.current) onDone(kept);
    isDone.current = true;
  };
  // An element that is removed, as when a run empties the view, gets no blur.
  const rescue = useEffectEvent(() => text !== initial && finish(text));
  useEffect(() => () => void rescue(), []);

  const onKeyDown = (event: KeyboardEvent): void => {
    const move = MOVES[chordOf(event)];
    if (move === undefined || event.nativeEvent.isComposing) return;
    event.preventDefault();
    finish(move === null ? null : text);
    onLeave(move);
  };
  return (
    <TextArea
      autoFocus
      label={label}
      rows={1}
      wrap="off"
      className="block size-full resize-none overflow-hidden bg-surface px-2.5 py-1.5 outline-2 -outline-offset-2 outline-accent"
      value={text}
      onChange={setText}
      onFocus={({ target }) => target.setSelectionRange(text.length, text.length)}
      onBlur={() => finish(text)}
      onKeyDown={onKeyDown}
    />
  );
}
