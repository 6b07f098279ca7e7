import { call } from "@/api/commands";
import type { RunReport } from "@/api/types";
import { notify } from "@/components/toasts";
import { facts } from "@/lib/format";
import { useAnalysis } from "@/workflow/analysis";
import { nodeTitle } from "@/workflow/document";
import { RUN_STATUS, receipt } from "./wording";

/** Tells how a run ended, what it cost and what it wrote. `name` is for a run that the user may not have in mind. */
export function announce(report: RunReport, name?: string): void {
  const { run, status, message } = report;
  const { preview } = useAnalysis.getState();
  const hasBanner =
    (status === "waiting" || (status === "paused" && preview?.canResume)) && preview?.lastRun?.run === run;
  if (hasBanner && !name) return;

  const remarks = Object.entries(report.nodes).flatMap(([id, { error, notes }]) =>
    error && !message?.includes(error) ? [`${nodeTitle(id)}: ${error}`] : notes,
  );
  const [node] = Object.entries(report.nodes).findLast(([, { written }]) => written) ?? [];
  notify({
    tone: status === "done" ? "good" : status === "failed" ? "bad" : "warn",
    title: facts(name, RUN_STATUS[status].word, receipt(report)),
    lines: [...new Set(message ? [message, ...remarks] : remarks)],
    action: node ? { label: "Open file", run: () => call("open_written", { run, node }) } : undefined,
  });
}
