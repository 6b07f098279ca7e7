import { useMutation, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { call } from "@/api/commands";
import { query, refetch } from "@/api/queries";
import { confirm } from "@/components/ConfirmDialog";
import { Field } from "@/components/Field";
import { Select } from "@/components/Select";
import { Message } from "@/components/Status";
import { facts, megabytes, plural } from "@/lib/format";
import { LIST, Line } from "./lists";

const PERIODS = [
  { value: null, label: "Keep every run" },
  { value: 365, label: "Keep runs for a year" },
  { value: 90, label: "Keep runs for 90 days" },
  { value: 30, label: "Keep runs for 30 days" },
  { value: 7, label: "Keep runs for 7 days" },
];

const WHAT_STAYS = "Answers stay, so none is paid for twice, as do your spending and each workflow's latest run.";

export function Storage(): ReactNode {
  const { data: storage, error } = useQuery({ ...query("storage"), gcTime: 0 });
  const keeping = useMutation({ mutationFn: keepRunsFor });
  const fault = error ?? keeping.error;
  return (
    <Field label="Storage" hint={`An older run loses its tables and raw replies. ${WHAT_STAYS}`}>
      {storage && (
        <ul className={LIST}>
          <Line
            name={facts(size(storage.bytes), plural(storage.runs, "run"), plural(storage.answers, "answer"))}
            detail={storage.folder}
          >
            <Select<number | null>
              label="How long runs are kept"
              className="control ml-3 w-48"
              choices={PERIODS}
              value={storage.keepDays}
              onChange={keeping.mutate}
            />
          </Line>
        </ul>
      )}
      {fault && <Message tone="bad">{fault.message}</Message>}
    </Field>
  );
}

function size(bytes: number): string {
  return bytes < 1e6 ? "Under 1 MB" : megabytes(bytes);
}

async function keepRunsFor(days: number | null): Promise<void> {
  const going = days === null ? 0 : await call("count_old_runs", { days });
  const question = { title: `Remove ${plural(going, "older run")}?`, body: WHAT_STAYS, action: "Remove" };
  if (going > 0 && !(await confirm(question))) return;
  await call("keep_runs_for", { days });
  await refetch("storage", "list_runs");
}
