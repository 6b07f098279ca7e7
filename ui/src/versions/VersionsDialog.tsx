import { useMutation, useQuery } from "@tanstack/react-query";
import { RadioGroup } from "radix-ui";
import { type ReactNode, useState } from "react";
import { call } from "@/api/commands";
import { query } from "@/api/queries";
import type { Occasion, Version, Versions } from "@/api/types";
import { Button } from "@/components/Button";
import { Dialog, DialogActions } from "@/components/Dialog";
import { Segmented } from "@/components/Segmented";
import { Message } from "@/components/Status";
import { notify } from "@/components/toasts";
import { dateTime, facts, plural } from "@/lib/format";
import { currentId, currentWorkflow, edit, undo, useWorkflowId } from "@/workflow/document";
import { placeUnplaced } from "@/workflow/layout";
import { Changes } from "./Changes";
import { closeVersions, useShowsVersions } from "./dialog";

const OCCASIONS: Record<Occasion, string> = {
  created: "Created",
  imported: "Imported",
  edited: "Edited",
  tested: "Tested",
  run: "Run",
  beforeRestore: "Before a restore",
};

export function VersionsDialog(): ReactNode {
  return (
    useShowsVersions() && (
      <Dialog wide title="Versions" onClose={closeVersions}>
        <Loaded />
      </Dialog>
    )
  );
}

function Loaded(): ReactNode {
  const { data, error } = useQuery({ ...query("list_versions", { id: useWorkflowId() }), gcTime: 0 });
  if (error) return <Message tone="bad">{error.message}</Message>;
  return <div className="flex h-[min(30rem,76vh)] flex-col gap-2">{data && <Browser {...data} />}</div>;
}

function Browser({ kept, unkept }: Versions): ReactNode {
  // Null is the workflow as it is now, which has a line of its own only where it differs from the latest version.
  const lines: (Version | null)[] = unkept.length > 0 ? [null, ...kept] : kept;
  const [position, setPosition] = useState(0);
  const [looksAhead, setLooksAhead] = useState(false);
  const [version = null, before] = lines.slice(position);
  const restoring = useMutation({ mutationFn: restore, onSuccess: closeVersions });
  return (
    <>
      <div className="flex min-h-0 flex-1 overflow-hidden rounded-lg border border-edge">
        <RadioGroup.Root
          aria-label="Versions"
          value={String(position)}
          onValueChange={(index) => setPosition(Number(index))}
          className="w-60 shrink-0 overflow-y-auto border-r bg-sunken p-1"
        >
          {lines.map((line, index) => (
            <RadioGroup.Item
              key={line?.id ?? "now"}
              autoFocus={index === 0}
              value={String(index)}
              className="block w-full rounded-md px-2 py-1.5 text-left -outline-offset-2 hover:bg-hover aria-checked:bg-selected"
            >
              <span className="flex items-center justify-between gap-2 font-medium">
                {line ? dateTime(line.at) : "Now"}
                {index === 0 && <span className="chip py-0 text-xs">Current</span>}
              </span>
              <span className="block truncate text-xs text-muted">
                {line ? facts(OCCASIONS[line.occasion], gist(line.changes)) : gist(unkept)}
              </span>
            </RadioGroup.Item>
          ))}
        </RadioGroup.Root>
        <div className="flex min-w-0 flex-1 flex-col gap-3 overflow-y-auto p-3">
          {position > 0 && (
            <Segmented
              label="What to compare it with"
              choices={[
                { value: false, label: "What changed" },
                { value: true, label: "What Restore would do" },
              ]}
              value={looksAhead}
              onChange={setLooksAhead}
            />
          )}
          {position > 0 && looksAhead ? (
            <Changes from={null} to={version?.id ?? null} />
          ) : before ? (
            <Changes from={before.id} to={version?.id ?? null} />
          ) : (
            <p className="text-muted">The first version, with {plural(version?.nodes ?? 0, "node")}.</p>
          )}
        </div>
      </div>
      {restoring.error && <Message tone="bad">{restoring.error.message}</Message>}
      <DialogActions>
        <p className="mr-auto self-center text-xs text-muted">
          One is kept at each run and test, after a pause, and before a node is removed.
        </p>
        <Button
          variant="primary"
          disabled={position === 0 || restoring.isPending}
          onClick={() => version && restoring.mutate(version)}
        >
          Restore this version
        </Button>
      </DialogActions>
    </>
  );
}

function gist(changes: string[]): string | undefined {
  return changes.length > 1 ? plural(changes.length, "change") : changes[0];
}

async function restore({ id, at }: Version): Promise<void> {
  const workflow = await call("restore_version", { id: currentId(), version: id });
  edit(() => placeUnplaced(workflow));
  const restored = currentWorkflow();
  // After a later edit, it is that edit which an undo would take back.
  const action = { label: "Undo", run: () => (currentWorkflow() === restored ? undo() : undefined) };
  notify({ tone: "good", title: `Restored the version of ${dateTime(at)}`, action });
}
