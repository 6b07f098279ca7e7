import { Channel } from "@tauri-apps/api/core";
import { type Command, call } from "@/api/commands";
import { poll, refetch } from "@/api/queries";
import type { Activity, RunReport } from "@/api/types";
import { useScreen } from "@/editor/navigation";
import { currentId } from "@/workflow/document";
import { announce } from "./announce";
import { showFollowed } from "./runs";

const OUTDATED: Command[] = ["inbox", "list_runs", "list_workflows", "trigger_status", "workflow_map"];

let knownRuns = "";

/** Follows the runs that this page did not start: the scheduler's, here or in `rowmill serve`, and the command line's. */
export function followActivity(): Promise<null> {
  return call("follow_activity", { news: new Channel(hear) });
}

async function hear({ running, ended, triggersChanged }: Activity): Promise<void> {
  const runs = running.map(({ run }) => run).join();
  if (runs !== knownRuns || ended.length > 0 || triggersChanged) {
    knownRuns = runs;
    for (const command of OUTDATED) poll(command);
  }
  if (ended.length > 0) refetch("spending");
  await showFollowed(running, ended);
  for (const report of ended.filter(isWorthTelling)) announce(report, report.name);
}

/** A trigger may start a run every minute, and one that goes well is news only to someone looking at its workflow. */
function isWorthTelling({ status, startedBy, workflow }: RunReport): boolean {
  const isOpen = useScreen.getState() === "editor" && workflow === currentId();
  return status !== "waiting" && (status !== "done" || startedBy === null || isOpen);
}
