import { Ellipsis } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useState } from "react";
import { refetch } from "@/api/queries";
import type { InboxEntry } from "@/api/types";
import { PaneBar, Spacer } from "@/components/Bars";
import { Button, IconButton } from "@/components/Button";
import { confirm } from "@/components/ConfirmDialog";
import { Menu, type MenuItem } from "@/components/Menu";
import { Message } from "@/components/Status";
import { openWorkflow } from "@/editor/navigation";
import { count, dateTime, facts, plural } from "@/lib/format";
import { isWithin, useShortcuts } from "@/lib/shortcuts";
import { Approval } from "./Approval";
import { AskList } from "./AskList";
import { standing, useAsks } from "./asks";
import { Question } from "./Question";
import { stopWaiting, useInboxPlace } from "./requests";
import { beginReview, decideRest, release, undo, useReview } from "./review";

/** Shorter than the engine's own wait for second thoughts, so that the two never start the run together. */
const COUNTDOWN_SECONDS = 5;

async function confirmRest({ open }: InboxEntry, decision: "approved" | "rejected"): Promise<void> {
  const action = `${decision === "approved" ? "Approve" : "Reject"} ${plural(open, "row")}`;
  const body = "These are all the rows that you have not decided. The run then goes on.";
  if (open > 0 && (await confirm({ title: `${action}?`, body, action }))) decideRest(decision);
}

/** Unlike a decision it cannot be undone, and its key may have been meant for a text box. */
async function confirmRelease(entry: InboxEntry): Promise<void> {
  const decided = entry.approved + entry.rejected;
  const action = `Continue with ${plural(decided, "row")}`;
  const body = "Their decisions can then no longer be changed. Any other rows go on waiting.";
  if (decided > 0 && (await confirm({ title: `${action}?`, body, action }))) release(entry);
}

/** One request: its rows in a list, beside the one under review. */
export function RequestPane({ entry }: { entry: InboxEntry }): ReactNode {
  const { id, kind, open, approved, rejected, total, workflow, deadline } = entry;
  const { request, cursor, undos } = useReview();
  const ask = useAsks(id, [cursor, Math.min(cursor + 5, total)])(cursor);
  const decided = approved + rejected;

  useEffect(() => {
    // A request that arrives must not take the place of the one that keys are being pressed at.
    useInboxPlace.setState({ request: id });
    beginReview(id);
  }, [id]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the counts tell that the run, or another program, changed rows
  useEffect(() => void refetch("read_asks"), [total, open, decided]);
  const turnToNewRows = useEffectEvent(() => ask?.released && beginReview(id));
  useEffect(() => void (total > 0 && turnToNewRows()), [total]);
  useShortcuts(
    {
      "Shift+A": () => confirmRest(entry, "approved"),
      "Shift+R": () => confirmRest(entry, "rejected"),
      C: () => confirmRelease(entry),
    },
    ({ target }) => kind === "approval" && !isWithin(target, "textarea"),
  );

  const rest: MenuItem = { label: "Reject the rest…", note: "Shift+R", pick: () => confirmRest(entry, "rejected") };
  const more: MenuItem[] = [
    ...(kind === "approval" && open > 0 ? [rest] : []),
    ...(workflow === null ? [] : [{ label: "Open workflow", pick: () => openWorkflow(workflow) }]),
    { label: "Stop the run…", pick: () => stopWaiting(entry) },
  ];
  return (
    <section aria-label={entry.title} className="flex min-w-0 flex-col">
      <PaneBar title={entry.title}>
        <span role="status" className="truncate text-muted">
          {facts(standing(entry), deadline && `times out ${dateTime(deadline)}`)}
        </span>
        <Spacer />
        {kind === "approval" && open > 0 && (
          <>
            <Button title="Shift+A" onClick={() => confirmRest(entry, "approved")}>
              Approve the rest…
            </Button>
            <Button
              title="The decided rows go on, and the rest wait (C)"
              disabled={decided === 0}
              onClick={() => release(entry)}
            >
              Continue with these{decided > 0 && ` ${count(decided)}`}
            </Button>
          </>
        )}
        <Menu label="More actions" groups={[more]}>
          <IconButton icon={Ellipsis} label="More actions" />
        </Menu>
      </PaneBar>
      {open === 0 && <AllDecided key={undos.length} entry={entry} />}
      {entry.isOvertaken && (
        <div className="border-b px-4 py-1.5">
          <Message tone="warn">This workflow has been run again since. These rows are from the earlier run.</Message>
        </div>
      )}
      {request === id && (
        <div className="grid min-h-0 flex-1 grid-cols-[minmax(14rem,2fr)_minmax(0,4fr)] grid-rows-1 divide-x">
          <AskList entry={entry} />
          {kind === "approval" ? (
            <Approval entry={entry} ask={ask} />
          ) : (
            ask && <Question key={cursor} entry={entry} ask={ask} />
          )}
        </div>
      )}
    </section>
  );
}

/** Counts down to going on, if the last decision was made here and can still be undone. */
function AllDecided({ entry }: { entry: InboxEntry }): ReactNode {
  const canUndo = useReview(({ request, undos }) => request === entry.id && undos.length > 0);
  const [seconds, setSeconds] = useState(COUNTDOWN_SECONDS);
  useEffect(() => {
    const timer = setInterval(() => setSeconds((left) => left - 1), 1000);
    return () => clearInterval(timer);
  }, []);
  const isDue = canUndo && seconds <= 0;
  useEffect(() => void (isDue && release(entry)), [isDue, entry]);

  const hold = entry.status === "running" ? "The run is under way." : "The run can go on.";
  return (
    <div className="flex shrink-0 items-center gap-3 border-b bg-accent-soft px-4 py-1.5">
      <span className="flex-1">
        <strong className="font-semibold">Nothing is left to {entry.kind === "approval" ? "decide" : "answer"}.</strong>{" "}
        {canUndo ? `The run goes on in ${Math.max(seconds, 0)} s.` : hold}
      </span>
      {canUndo && <Button onClick={undo}>Undo</Button>}
      <Button variant="primary" onClick={() => release(entry)}>
        Continue now
      </Button>
    </div>
  );
}
