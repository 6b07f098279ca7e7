import type { RunReport, RunRequest } from "@/api/types";
import { notify } from "@/components/toasts";
import { openSettings } from "@/settings/dialogs";
import { nodeTitle } from "@/workflow/document";
import { startRun } from "./runs";
import { RUN_STATUS, receipt } from "./wording";

/** Tells how a run ended, what it cost and what it wrote. */
export function announce(report: RunReport): void {
  const { status, message } = report;
  const remarks = Object.entries(report.nodes).flatMap(([id, { error, notes }]) =>
    error && !message?.includes(error) ? [`${nodeTitle(id)}: ${error}`] : notes,
  );
  notify({
    tone: status === "done" ? "good" : status === "failed" ? "bad" : "warn",
    title: `${RUN_STATUS[status].word} · ${receipt(report)}`,
    lines: [...new Set(message ? [message, ...remarks] : remarks)],
    // A pause is mended at the provider or the cap.
    action: status === "paused" ? { label: "Settings", run: openSettings } : undefined,
  });
}

export async function runAndAnnounce(request: RunRequest): Promise<void> {
  const report = await startRun(request);
  if (report) announce(report);
}
