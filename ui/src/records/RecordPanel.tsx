import { X } from "lucide-react";
import { Fragment, type KeyboardEvent, type ReactNode, useState } from "react";
import { useCommand } from "@/api/queries";
import type { RecordChange, RecordTable, RowId } from "@/api/types";
import { Button, IconButton } from "@/components/Button";
import { TextArea } from "@/components/inputs";
import { Message } from "@/components/Status";
import { classes } from "@/lib/classes";
import { dateTime, facts } from "@/lib/format";
import type { Column } from "@/table/columns";
import { editRecords, setCell } from "./edits";

const CHARS_PER_LINE = 34;
const MOST_LINES = 8;

type Props = { table: RecordTable; deleted: boolean; columns: Column[] };

/** The record under the cursor: its whole cells, and what has been done to it. */
export function RecordPanel({ row, onClose, ...rest }: Props & { row?: RowId; onClose: () => void }): ReactNode {
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === "Escape") onClose();
  };
  return (
    <aside
      aria-label="Record"
      className="relative flex w-96 shrink-0 flex-col border-l border-edge"
      onKeyDown={onKeyDown}
    >
      {row && <Detail key={row} row={row} {...rest} />}
      <IconButton icon={X} label="Close the record" className="absolute top-0.5 right-1" onClick={onClose} />
    </aside>
  );
}

function Detail({ table, row, deleted, columns }: Props & { row: RowId }): ReactNode {
  const { data, error } = useCommand("record_detail", { table: table.name, row });
  if (!data) return error && <Message tone="bad">{error.message}</Message>;
  const canPutBack = ({ column, before }: RecordChange): boolean =>
    !deleted && columns.some(({ name, cell }) => name === column && data.cells[cell] !== before);
  return (
    <>
      <div className="flex h-8 shrink-0 items-center gap-2 border-b bg-sunken pr-10 pl-4">
        <h3 className="mr-auto truncate font-semibold">{data.cells[0]}</h3>
        <Button
          variant="link"
          onClick={() =>
            editRecords(
              table,
              { type: deleted ? "restore" : "delete", rows: [row] },
              deleted ? "Restored 1 record" : "Deleted 1 record",
            )
          }
        >
          {deleted ? "Restore" : "Delete"}
        </Button>
      </div>
      <div className="overflow-y-auto px-4 py-3">
        <div className="grid grid-cols-[fit-content(35%)_1fr] gap-x-3 gap-y-1.5">
          {columns.map(({ name, cell }) => (
            <Fragment key={name}>
              <span className="truncate py-1.5 text-muted" title={name}>
                {name}
              </span>
              <CellInput
                name={name}
                text={data.cells[cell] ?? ""}
                disabled={deleted}
                onSave={(text) => setCell(table, row, name, text)}
              />
            </Fragment>
          ))}
        </div>
        <h4 className="mt-4 mb-1 font-semibold">History</h4>
        <ol aria-label="History" className="divide-y">
          {data.history.toReversed().map((change) => (
            <li key={change.id} className="py-1.5">
              <p className={classes("wrap-anywhere select-text", change.undone && "text-muted line-through")}>
                {change.description}
              </p>
              <p className="flex items-start justify-between gap-2 text-xs text-muted">
                {facts(
                  change.actor,
                  change.run && `${change.workflow}, run ${change.run}`,
                  dateTime(change.at),
                  change.undone && "undone",
                )}
                {canPutBack(change) && (
                  <Button
                    variant="link"
                    title={`Set ${change.column} to what it was before this`}
                    onClick={() => setCell(table, row, change.column ?? "", change.before)}
                  >
                    Put back
                  </Button>
                )}
              </p>
            </li>
          ))}
        </ol>
      </div>
    </>
  );
}

type InputProps = { name: string; text: string; disabled: boolean; onSave: (text: string) => Promise<void> };

/** Saves when it is left, or on Enter. Shift+Enter starts a new line. */
function CellInput({ name, text, disabled, onSave }: InputProps): ReactNode {
  const [typed, setTyped] = useState<string | null>(null);
  const value = typed ?? text;
  const save = (): void => {
    if (typed !== null) onSave(typed).finally(() => setTyped((now) => (now === typed ? null : now)));
  };
  const lines = value.split("\n").reduce((sum, line) => sum + Math.max(1, Math.ceil(line.length / CHARS_PER_LINE)), 0);
  return (
    <TextArea
      label={name}
      rows={Math.min(lines, MOST_LINES)}
      disabled={disabled}
      className="control resize-none py-1.5"
      value={value}
      onChange={setTyped}
      onBlur={save}
      onKeyDown={(event) => {
        // While there is typing to undo, the shortcut is the text box's own.
        if (typed !== null && event.key !== "Escape") event.stopPropagation();
        if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
        event.preventDefault();
        save();
      }}
    />
  );
}
