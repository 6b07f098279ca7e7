import { type ReactNode, useState } from "react";
import type { WorkflowEntry } from "@/api/types";
import { Button } from "@/components/Button";
import { TextInput } from "@/components/inputs";
import { openWorkflow } from "@/editor/navigation";
import { count } from "@/lib/format";
import { matches } from "@/lib/names";
import { WorkflowLine } from "./WorkflowLine";

/** So that the templates beneath a long library are still within reach. */
const SHOWN_AT_FIRST = 8;

export function WorkflowList({ entries }: { entries: WorkflowEntry[] }): ReactNode {
  const [search, setSearch] = useState("");
  const [showsAll, setShowsAll] = useState(false);
  const found = entries.filter(({ name, description }) => matches(`${name} ${description ?? ""}`, search));
  const shown = showsAll ? found : found.slice(0, SHOWN_AT_FIRST);
  return (
    <section className="flex flex-col gap-3">
      <div className="flex items-center justify-between">
        <h2 className="text-[15px] font-semibold">Your workflows</h2>
        <TextInput
          type="search"
          label="Search workflows"
          placeholder="Search workflows"
          className="control w-60"
          value={search}
          onChange={setSearch}
          onKeyDown={({ key }) => key === "Enter" && found[0] && openWorkflow(found[0].id)}
        />
      </div>
      <ul aria-label="Workflows" className="divide-y overflow-hidden rounded-xl border border-edge bg-surface">
        {shown.map((entry) => (
          <WorkflowLine key={entry.id} entry={entry} />
        ))}
        {found.length === 0 && <li className="p-6 text-center text-muted">No workflow matches. Try fewer words.</li>}
        {found.length > shown.length && (
          <li className="p-1.5 text-center">
            <Button variant="quiet" onClick={() => setShowsAll(true)}>
              Show all {count(found.length)}
            </Button>
          </li>
        )}
      </ul>
    </section>
  );
}
