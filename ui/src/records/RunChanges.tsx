import { useMutation, useQuery } from "@tanstack/react-query";
import { Check, Pencil, Table2, Undo2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { call } from "@/api/commands";
import { refetch } from "@/api/queries";
import type { RunChanges as Changes, RecordChange, RunReport, Undone } from "@/api/types";
import { Button } from "@/components/Button";
import { Dialog, DialogActions } from "@/components/Dialog";
import { Message, Status, type StatusLook } from "@/components/Status";
import { count, facts, plural } from "@/lib/format";
import { reanalyse } from "@/workflow/sync";

/** What a run did to records, if anything, and the way to undo it. */
export function RunChanges({ report }: { report: RunReport }): ReactNode {
  const { run, elapsedMs } = report;
  const [isOpen, setOpen] = useState(false);
  const { data } = useQuery({
    // A run that is resumed may make more.
    queryKey: ["run_changes", run, elapsedMs],
    queryFn: () => call("run_changes", { run }),
    staleTime: 0,
  });
  if (!data?.total) return null;
  const { total, undone } = data;
  return (
    <div className="flex items-center gap-2 border-b px-4 py-1">
      <Table2 className="text-muted" />
      <p className="flex-1 truncate">
        {facts(
          `${plural(total, "change")} to records`,
          undone > 0 && `${undone === total ? "all" : count(undone)} undone`,
        )}
      </p>
      <Button className="h-7!" onClick={() => setOpen(true)}>
        {undone < total ? "Review and undo…" : "Review…"}
      </Button>
      {isOpen && <Review report={report} changes={data} onClose={() => setOpen(false)} />}
    </div>
  );
}

function lookOf({ undone, editedSince }: RecordChange): StatusLook {
  if (undone) return { icon: Undo2, word: "Undone", tone: "muted" };
  return editedSince
    ? { icon: Pencil, word: "Edited since", tone: "warn" }
    : { icon: Check, word: "Applied", tone: "good" };
}

function Outcome({ undone, left }: Undone): ReactNode {
  const rest = left > 0 ? `, and left ${count(left)} where the record was edited since` : "";
  return <Message tone={left > 0 ? "warn" : "good"}>{`Undid ${plural(undone, "change")}${rest}.`}</Message>;
}

type ReviewProps = { report: RunReport; changes: Changes; onClose: () => void };

function Review({ report, changes: { changes, total, undone }, onClose }: ReviewProps): ReactNode {
  const undo = useMutation({
    mutationFn: () => call("undo_run", { run: report.run }),
    onSuccess: () => Promise.all([refetch("run_changes"), reanalyse()]),
  });
  return (
    <Dialog wide title={`What run ${report.run} did to records`} onClose={onClose}>
      <div className="flex flex-col gap-3">
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it. */}
        <section aria-label="Changes" tabIndex={0} className="max-h-[52vh] overflow-y-auto rounded-md border">
          <table className="w-full">
            <thead className="sticky top-0 bg-sunken text-left text-muted">
              <tr className="*:px-3 *:py-1.5 *:font-medium">
                <th>Record</th>
                <th>Change</th>
                <th>By</th>
                <th>Now</th>
              </tr>
            </thead>
            <tbody>
              {changes.map((change) => (
                <tr key={change.id} className="border-t align-top select-text *:px-3 *:py-1.5">
                  <td className="max-w-48">
                    <span className="block truncate">{change.key}</span>
                    <span className="block truncate text-xs text-muted">{change.table}</span>
                  </td>
                  <td className="wrap-anywhere">{change.description}</td>
                  <td className="max-w-32 truncate text-muted">{change.actor}</td>
                  <td>
                    <Status {...lookOf(change)} />
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
        </section>
        <p className="text-muted empty:hidden">
          {changes.length < total && `These are ${count(changes.length)} of ${count(total)}. `}
          {undo.isIdle &&
            undone < total &&
            "An undo leaves alone whatever has been edited since. Files, messages and web calls are not taken back."}
        </p>
        {undo.data && <Outcome {...undo.data} />}
        {undo.error && <Message tone="bad">{undo.error.message}</Message>}
        <DialogActions>
          <Button onClick={onClose}>{undo.data || undone === total ? "Done" : "Cancel"}</Button>
          {undone < total && !undo.data && (
            <Button variant="primary" disabled={undo.isPending} onClick={() => undo.mutate()}>
              {undo.isPending ? "Undoing…" : "Undo these changes"}
            </Button>
          )}
        </DialogActions>
      </div>
    </Dialog>
  );
}
