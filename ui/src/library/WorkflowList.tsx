import { Copy, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { WorkflowEntry } from "@/api/types";
import { IconButton } from "@/components/Button";
import { TextInput } from "@/components/inputs";
import { Status } from "@/components/Status";
import { openWorkflow } from "@/editor/navigation";
import { cost, dateTime, facts, plural } from "@/lib/format";
import { matches } from "@/lib/names";
import { RUN_STATUS, rowsOf } from "@/run/wording";
import { duplicate, remove } from "./actions";

export function WorkflowList({ entries }: { entries: WorkflowEntry[] }): ReactNode {
  const [search, setSearch] = useState("");
  const shown = entries.filter(({ name }) => matches(name, search));
  return (
    <section className="flex flex-col gap-3">
      <div className="flex items-center justify-between">
        <h2 className="text-[15px] font-semibold">Library</h2>
        <TextInput
          type="search"
          label="Search workflows"
          placeholder="Search workflows"
          className="control w-60"
          value={search}
          onChange={setSearch}
        />
      </div>
      <ul aria-label="Workflows" className="divide-y overflow-hidden rounded-xl border border-edge bg-surface">
        {shown.map((entry) => (
          <WorkflowLine key={entry.id} entry={entry} />
        ))}
        {shown.length === 0 && (
          <li className="p-6 text-center text-muted">No workflow has that name. Try fewer letters.</li>
        )}
      </ul>
    </section>
  );
}

function WorkflowLine({ entry }: { entry: WorkflowEntry }): ReactNode {
  const { id, nodes, updatedAt, lastRun } = entry;
  const name = entry.name || "Untitled workflow";
  return (
    <li className="flex items-center pr-3 hover:bg-sunken">
      <button
        type="button"
        className="flex min-w-0 flex-1 items-center gap-4 rounded-xl px-4 py-3 text-left -outline-offset-2"
        onClick={() => openWorkflow(id)}
      >
        <span className="min-w-0 flex-1">
          <span className="block truncate font-semibold">{name}</span>
          <span className="text-muted">{facts(plural(nodes, "node"), `edited ${dateTime(updatedAt)}`)}</span>
        </span>
        <span className="text-right text-muted">
          {lastRun ? <Status {...RUN_STATUS[lastRun.status]} /> : "Not run yet"}
          {lastRun && <span className="block">{facts(plural(rowsOf(lastRun), "row"), cost(lastRun.costUsd))}</span>}
        </span>
      </button>
      <IconButton icon={Copy} label={`Duplicate ${name}`} onClick={() => duplicate(entry)} />
      <IconButton icon={Trash2} label={`Delete ${name}`} onClick={() => remove(entry)} />
    </li>
  );
}
