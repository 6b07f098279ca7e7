import { useQuery } from "@tanstack/react-query";
import { create } from "zustand";
import { call } from "@/api/commands";
import { query, refetch } from "@/api/queries";
import type { InboxEntry, RequestId, RunId } from "@/api/types";
import { confirm } from "@/components/ConfirmDialog";
import { type Screen, useScreen } from "@/editor/navigation";
import { announce } from "@/run/announce";
import { goOn, isRunning } from "@/run/runs";
import { flush, reanalyse } from "@/workflow/sync";

/** A run of the command line can add to the Inbox at any time. */
const LOOK_INTERVAL_MS = 2000;

type Place = { cameFrom: Screen; run: RunId | null; request: RequestId | null };

export const useInboxPlace = create<Place>(() => ({ cameFrom: "library", run: null, request: null }));

export function useRequests(): InboxEntry[] | undefined {
  return useQuery({ ...query("inbox"), refetchInterval: LOOK_INTERVAL_MS }).data;
}

/** Opens the Inbox, at this run's request if one is given. */
export async function openInbox(run: RunId | null = null): Promise<void> {
  await Promise.all([flush(), refetch("inbox")]);
  const screen = useScreen.getState();
  useInboxPlace.setState({ run, request: null, ...(screen !== "inbox" && { cameFrom: screen }) });
  useScreen.setState("inbox");
}

export function closeInbox(): void {
  useScreen.setState(useInboxPlace.getState().cameFrom);
}

/** Makes what is decided final, and has the run go on. One that is busy is picked up once it is free. */
export async function continueRun({ id, run, workflow, name, kind }: InboxEntry): Promise<void> {
  await call("release_request", { request: id });
  const going = workflow !== null && isRunning(workflow) ? null : goOn(workflow, run);
  refetch("inbox", "read_asks");
  const report = await going?.finally(() => refetch("inbox", "list_runs"));
  if (report && (report.status !== "waiting" || kind === "approval")) announce(report, name);
}

export async function stopWaiting({ run }: InboxEntry): Promise<void> {
  const agreed = await confirm({
    title: "Stop this run?",
    body: "Its waiting rows leave the Inbox and go nowhere. Resume the run to get them back, with your decisions.",
    action: "Stop the run",
  });
  if (!agreed) return;
  await call("withdraw_run", { run });
  await Promise.all([refetch("inbox", "list_runs", "list_workflows"), reanalyse()]);
}
