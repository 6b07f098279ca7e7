import { useEffect } from "react";
import { call } from "@/api/commands";
import { refetch } from "@/api/queries";
import type { RunId, RunReport } from "@/api/types";
import { confirm } from "@/components/ConfirmDialog";
import { notify, notifyError } from "@/components/toasts";
import { reanalyse } from "@/workflow/sync";
import { announce } from "./announce";
import { isRunning, pickUpRun } from "./runs";

const LOOK_INTERVAL_MS = 30_000;

/** Runs that could not be picked up. The user has been told why once, and can resume them. */
const stuck = new Set<RunId>();

/** While the window is open, picks up each waiting run once its batches have ended. */
export function useBatchWatch(): void {
  useEffect(() => {
    let timer = setTimeout(async function look(): Promise<void> {
      await call("due_runs").then((due) => due.forEach(pickUp), notifyError);
      timer = setTimeout(look, LOOK_INTERVAL_MS);
    });
    return () => clearTimeout(timer);
  }, []);
}

function pickUp({ workflow, run, name }: RunReport): void {
  if (workflow === null || isRunning(workflow) || stuck.has(run)) return;
  pickUpRun(workflow, run).then(
    (report) => report.status !== "waiting" && announce(report, name),
    (error) => {
      stuck.add(run);
      notifyError(error);
    },
  );
}

export async function checkNow({ workflow, run }: RunReport): Promise<void> {
  if (workflow === null) return;
  const report = await pickUpRun(workflow, run);
  if (report.status === "waiting") notify({ tone: "warn", title: "Still waiting for the batch" });
  else announce(report);
}

export async function cancelBatches({ run }: RunReport): Promise<void> {
  const agreed = await confirm({
    title: "Stop waiting for this batch?",
    body: "The provider is asked to stop. Rows that it has answered by then are billed, and their answers are kept. The others stay not run.",
    action: "Stop the batch",
  });
  if (!agreed) return;
  await call("cancel_batches", { run });
  await Promise.all([refetch("list_runs", "list_workflows"), reanalyse()]);
}
