import { type ReactNode, useState } from "react";
import type { AskView, InboxEntry } from "@/api/types";
import { Spacer } from "@/components/Bars";
import { Button } from "@/components/Button";
import { count } from "@/lib/format";
import { chordLabel, isWithin, useShortcuts } from "@/lib/shortcuts";
import { textOf } from "./asks";
import { Cells, KeyButton, Sheet, TextBox } from "./parts";
import { decide, editCell, undo, useReview } from "./review";

function beginEdit(): void {
  const box = document.querySelector<HTMLTextAreaElement>("textarea[data-cell]");
  box?.focus();
  box?.setSelectionRange(box.value.length, box.value.length);
}

/** A row to approve, edit or reject. `ask` is undefined until it has been fetched. */
export function Approval({ entry, ask }: { entry: InboxEntry; ask: AskView | undefined }): ReactNode {
  const { cursor, anchor, undos } = useReview();
  const isLocked = ask?.released ?? true;
  const editable = isLocked ? [] : entry.editable;
  const many = cursor === anchor ? "" : ` ${count(Math.abs(cursor - anchor) + 1)}`;
  useShortcuts(
    { A: () => decide("approved"), R: () => decide("rejected"), E: beginEdit, Z: undo, "Mod+Z": undo },
    // A key that is held down would decide rows that nobody has read.
    ({ target, repeat }) => !repeat && !isWithin(target, "textarea"),
  );
  const actions = (
    <>
      <KeyButton chord="A" variant="primary" disabled={ask?.released} onClick={() => decide("approved")}>
        Approve{many}
      </KeyButton>
      <KeyButton chord="R" disabled={ask?.released} onClick={() => decide("rejected")}>
        Reject{many}
      </KeyButton>
      {entry.editable.length > 0 && (
        <KeyButton chord="E" disabled={ask?.released} onClick={beginEdit}>
          Edit
        </KeyButton>
      )}
      <KeyButton chord="Z" variant="quiet" disabled={undos.length === 0} onClick={undo}>
        Undo
      </KeyButton>
      <Spacer />
      {ask?.decision && !isLocked && (
        <Button variant="quiet" onClick={() => decide(null)}>
          Leave undecided
        </Button>
      )}
    </>
  );
  return (
    <Sheet entry={entry} ask={ask} actions={actions}>
      {ask && <Cells entry={entry} ask={ask} columns={entry.columns.filter((column) => !editable.includes(column))} />}
      {ask && editable.map((column) => <EditableCell key={column} entry={entry} ask={ask} column={column} />)}
    </Sheet>
  );
}

function EditableCell({ entry, ask, column }: { entry: InboxEntry; ask: AskView; column: string }): ReactNode {
  const [typed, setTyped] = useState<string | null>(null);
  const [text, original] = [typed ?? textOf(entry, ask, column), ask.cells[entry.columns.indexOf(column)] ?? ""];
  const change = (next: string): void => {
    setTyped(next);
    editCell(ask.number, column, next);
  };
  return (
    <div className="group col-span-full grid gap-1">
      <div className="flex gap-3 text-muted">
        <span className="font-medium text-ink">{column}</span>
        {text !== original && (
          <Button variant="link" className="underline" onClick={() => change(original)}>
            Restore the original
          </Button>
        )}
        <Spacer />
        <span className="invisible text-xs group-has-[textarea:focus]:visible">
          {chordLabel("Mod+Enter")} approves · Esc goes back
        </span>
      </div>
      <TextBox
        data-cell
        label={column}
        value={text}
        onChange={change}
        // With every row decided, the run would otherwise go on in the middle of the edit.
        onFocus={() => entry.open === 0 && decide(null)}
        onSubmit={() => decide("approved")}
      />
    </div>
  );
}
