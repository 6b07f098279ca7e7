import { call } from "@/api/commands";
import { refetch } from "@/api/queries";
import type { RunReport } from "@/api/types";
import { confirm } from "@/components/ConfirmDialog";
import { notify } from "@/components/toasts";
import { reanalyse } from "@/workflow/sync";
import { announce } from "./announce";
import { pickUpRun } from "./runs";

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
