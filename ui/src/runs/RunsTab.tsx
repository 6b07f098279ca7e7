import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { query } from "@/api/queries";
import type { RunId, RunReport, WorkflowId } from "@/api/types";
import { Button } from "@/components/Button";
import { EmptyState } from "@/components/EmptyState";
import { Status } from "@/components/Status";
import { cost, dateTime, duration, facts, plural } from "@/lib/format";
import { rowsOf, runLook } from "@/run/wording";
import { RunDetail } from "./RunDetail";

const FIRST_LISTED = 100;

type Props = {
  /** Null for the whole library, with runs made from the command line. */
  workflow: WorkflowId | null;
  /** What can be done with the chosen run on this screen. */
  actions: (report: RunReport) => ReactNode;
};

export function RunsTab({ workflow, actions }: Props): ReactNode {
  const [most, setMost] = useState(FIRST_LISTED);
  const { data: runs, error } = useQuery({
    ...query("list_runs", { id: workflow, most }),
    placeholderData: keepPreviousData,
  });
  const [chosen, setChosen] = useState<RunId | null>(null);
  if (error) return <EmptyState title="The runs could not be read" hint={error.message} />;
  if (!runs) return null;
  const shown = runs.find(({ run }) => run === chosen) ?? runs[0];
  if (!shown)
    return (
      <EmptyState
        title="No runs yet"
        hint="Press Run in the editor, and each run is kept here with its cost and its tables."
      />
    );
  return (
    <div className="grid h-full grid-cols-[18rem_minmax(0,1fr)] grid-rows-1 divide-x">
      <ul aria-label="Runs" className="overflow-y-auto">
        {runs.map((report) => (
          <li key={report.run}>
            <RunLine
              report={report}
              named={workflow === null}
              current={report === shown}
              onChoose={() => setChosen(report.run)}
            />
          </li>
        ))}
        {runs.length === most && (
          <li className="grid p-3">
            <Button onClick={() => setMost(most * 2)}>Show older runs</Button>
          </li>
        )}
      </ul>
      <RunDetail key={shown.run} report={shown}>
        {actions(shown)}
      </RunDetail>
    </div>
  );
}

type LineProps = { report: RunReport; named: boolean; current: boolean; onChoose: () => void };

function RunLine({ report, named, current, onChoose }: LineProps): ReactNode {
  const when = dateTime(report.startedAt);
  return (
    <button
      type="button"
      aria-current={current}
      className="grid w-full grid-cols-[minmax(0,1fr)_auto] gap-x-3 border-b px-4 py-2.5 text-left -outline-offset-2 hover:bg-sunken aria-[current=true]:bg-selected"
      onClick={onChoose}
    >
      <span className="truncate font-medium">{named ? report.name : when}</span>
      <span className="text-right">
        <Status {...runLook(report)} />
      </span>
      <span className="truncate text-muted">
        {named ? when : facts(plural(rowsOf(report), "row"), duration(report.elapsedMs))}
      </span>
      <span className="text-right text-muted">{cost(report.costUsd)}</span>
      {report.startedBy && (
        <span className="col-span-full truncate text-xs text-muted">Started by {report.startedBy}</span>
      )}
    </button>
  );
}
