import { call } from "@/api/commands";
import type { RunReport } from "@/api/types";
import { notify } from "@/components/toasts";
import { useAnalysis } from "@/workflow/analysis";
import { nodeTitle } from "@/workflow/document";
import { RUN_STATUS, receipt } from "./wording";

/** Tells how a run ended, what it cost and what it wrote. */
export function announce(report: RunReport): void {
  const { run, status, message } = report;
  const { preview } = useAnalysis.getState();
  const hasBanner = status === "paused" && preview?.canResume && preview.lastRun?.run === run;
  if (hasBanner) return;

  const remarks = Object.entries(report.nodes).flatMap(([id, { error, notes }]) =>
    error && !message?.includes(error) ? [`${nodeTitle(id)}: ${error}`] : notes,
  );
  const [node] = Object.entries(report.nodes).findLast(([, { written }]) => written) ?? [];
  notify({
    tone: status === "done" ? "good" : status === "failed" ? "bad" : "warn",
    title: `${RUN_STATUS[status].word} · ${receipt(report)}`,
    lines: [...new Set(message ? [message, ...remarks] : remarks)],
    action: node ? { label: "Open file", run: () => call("open_written", { run, node }) } : undefined,
  });
}
