import { type ReactNode, useState } from "react";
import { useCommand } from "@/api/queries";
import type { RunId, RunReport } from "@/api/types";
import { Button } from "@/components/Button";
import { EmptyState } from "@/components/EmptyState";
import { Status } from "@/components/Status";
import { useView } from "@/editor/view";
import { cost, dateTime, duration, facts, plural } from "@/lib/format";
import { RUN_STATUS, rowsOf } from "@/run/wording";
import { useWorkflowId } from "@/workflow/document";
import { RunDetail } from "./RunDetail";

export function RunsTab(): ReactNode {
  const { data: runs, error } = useCommand("list_runs", { id: useWorkflowId() });
  const [chosen, setChosen] = useState<RunId | null>(null);
  if (error) return <EmptyState title="The runs could not be read" hint={error.message} />;
  if (!runs) return null;
  const shown = runs.find(({ run }) => run === chosen) ?? runs[0];
  if (!shown) {
    return (
      <EmptyState title="No runs yet" hint="Press Run, and each run is kept here with its cost and its tables.">
        <Button onClick={() => useView.setState({ tab: "editor" })}>Back to the editor</Button>
      </EmptyState>
    );
  }
  return (
    <div className="grid h-full grid-cols-[20rem_minmax(0,1fr)] grid-rows-1 divide-x">
      <ul aria-label="Runs" className="overflow-y-auto">
        {runs.map((report) => (
          <li key={report.run}>
            <RunLine report={report} current={report === shown} onChoose={() => setChosen(report.run)} />
          </li>
        ))}
      </ul>
      <RunDetail key={shown.run} report={shown} />
    </div>
  );
}

function RunLine({
  report,
  current,
  onChoose,
}: {
  report: RunReport;
  current: boolean;
  onChoose: () => void;
}): ReactNode {
  return (
    <button
      type="button"
      aria-current={current}
      className="grid w-full grid-cols-[1fr_auto] gap-x-3 border-b px-4 py-2.5 text-left tabular-nums -outline-offset-2 hover:bg-sunken aria-[current=true]:bg-selected"
      onClick={onChoose}
    >
      <span className="font-medium">{dateTime(report.startedAt)}</span>
      <span className="text-right">
        <Status {...RUN_STATUS[report.status]} />
      </span>
      <span className="text-muted">{facts(plural(rowsOf(report), "row"), duration(report.elapsedMs))}</span>
      <span className="text-right text-muted">{cost(report.costUsd)}</span>
    </button>
  );
}
