import { Table2 } from "lucide-react";
import type { ReactNode } from "react";
import { ActionButton } from "@/actions/ActionButton";
import { useCommand } from "@/api/queries";
import { useFileDrop } from "@/api/window";
import { Button } from "@/components/Button";
import { Message } from "@/components/Status";
import { classes } from "@/lib/classes";
import { openImport } from "@/sharing/dialogs";
import { startFrom, startFromChosenFile, startFromFiles } from "./actions";
import { DeletedList, HeldList } from "./SetAside";
import { Templates } from "./Templates";
import { WorkflowList } from "./WorkflowList";

const STEPS = [
  ["Say what you want", "Write a prompt with your columns in it, and name the columns you want back."],
  ["Try a few rows", "See the answers beside your data, and what the whole table would cost."],
  ["Run them all", "Get your spreadsheet back with new columns. No answer is paid for twice."],
];

export function WorkflowsTab(): ReactNode {
  const { data: entries, error } = useCommand("list_workflows");
  const hovering = useFileDrop(startFromFiles);
  const isFirstRun = entries?.length === 0;
  return (
    <main className="flex h-full flex-col overflow-y-auto bg-sunken">
      <div className={classes("mx-auto flex w-full max-w-4xl flex-col gap-6 px-6 py-7", isFirstRun && "my-auto")}>
        {isFirstRun && (
          <h2 className="text-center text-2xl font-semibold tracking-tight">Put AI to work on every row</h2>
        )}
        {error && <Message tone="bad">{error.message}</Message>}
        {entries && <DropZone large={isFirstRun} hovering={hovering} />}
        <HeldList />
        {entries && !isFirstRun && <WorkflowList entries={entries} />}
        {isFirstRun && (
          <ol className="grid grid-cols-3 gap-6">
            {STEPS.map(([title, text], index) => (
              <li key={title}>
                <p className="font-semibold">
                  <span className="mr-1.5 text-accent">{index + 1}</span>
                  {title}
                </p>
                <p className="text-muted">{text}</p>
              </li>
            ))}
          </ol>
        )}
        <DeletedList />
        {entries && <Templates />}
      </div>
    </main>
  );
}

function DropZone({ large, hovering }: { large: boolean; hovering: boolean }): ReactNode {
  return (
    <section
      aria-label="New workflow"
      data-dropping={hovering}
      className={classes(
        "flex items-center gap-4 rounded-xl border border-dashed",
        large ? "flex-col py-6 text-center" : "p-4",
        hovering ? "border-accent bg-accent-faint" : "border-wire bg-surface",
      )}
    >
      <span className="grid size-10 place-items-center rounded-lg bg-accent-soft text-accent">
        <Table2 className="size-5" />
      </span>
      <div className="flex-1">
        <p className="text-[15px] font-semibold">Drop a spreadsheet here</p>
        <p className="text-muted">Or a folder of documents, or a workflow that you were sent.</p>
      </div>
      <div className="flex gap-2">
        <Button variant="primary" onClick={startFromChosenFile}>
          Choose a file…
        </Button>
        <ActionButton action="assistant" variant="plain">
          Describe a job…
        </ActionButton>
        <Button onClick={() => startFrom([])}>Start empty</Button>
        <Button onClick={() => openImport()}>Import…</Button>
      </div>
    </section>
  );
}
