import { Check, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Node, NodeId, RunReport } from "@/api/types";
import { PaneBar } from "@/components/Bars";
import { Status } from "@/components/Status";
import { count, duration, facts } from "@/lib/format";
import { useNodeProgress } from "@/run/runs";
import { progressLook, RUN_STATUS } from "@/run/wording";
import { columnsOf } from "@/table/columns";
import { Grid } from "@/table/grid/Grid";
import { NoTable } from "@/table/NoTable";
import { OutOfDate } from "@/table/OutOfDate";
import { everyRow, useFirstPage, useRowsAt, useTableAt } from "@/table/rows";
import { kindOf } from "@/workflow/document";
import { MAIN } from "@/workflow/wires";
import { Answer } from "./Answer";
import type { Testing } from "./useTesting";

type Props = { node: Node; testing: Testing };

/** The columns that a node adds, level with its input, above the whole answer for the current row. */
export function AnswersPane({ node, testing }: Props): ReactNode {
  const source = everyRow(useTableAt({ node: node.id, port: MAIN }));
  const page = useFirstPage(source).data;
  const inputRows = useFirstPage(testing.input && everyRow(testing.input)).data?.matching;

  // Where rows leave by another port, or all become one, the two grids no longer line up.
  const own = useState(0);
  const [wanted, setPosition] = page?.matching === inputRows ? [testing.sample, testing.setSample] : own;
  const position = Math.max(0, Math.min(wanted, (page?.matching ?? 0) - 1));
  const row = useRowsAt(source, [position])(position);
  const columns = columnsOf(page?.columns ?? [], node.id)
    .filter(({ origin }) => origin === node.id)
    .map((column) => ({ ...column, added: true }));
  // What a web call would have sent, or what a script logged.
  const notes = kindOf(node)?.category === "tool" && testing.last?.nodes[node.id]?.notes.join("\n");

  return (
    <section aria-label="Output" className="flex flex-col">
      <PaneBar title="Output">
        <Verdict node={node.id} report={testing.last} />
      </PaneBar>
      {page === null && <NoTable node={node.id} />}
      {page && <OutOfDate node={node.id} />}
      {page && (
        <Grid
          label="Output rows"
          source={source}
          rowCount={page.matching}
          columns={columns}
          sample={page.rows}
          position={position}
          onPosition={setPosition}
        />
      )}
      {notes && (
        <p className="passage m-4 max-h-40 shrink-0 overflow-y-auto bg-sunken wrap-anywhere text-muted">{notes}</p>
      )}
      {page && row && <Answer table={source.table} row={row} columns={columns} testing={testing} />}
    </section>
  );
}

function Verdict({ node, report }: { node: NodeId; report: RunReport | null }): ReactNode {
  const progress = useNodeProgress(node);
  if (progress === "waiting") return <Status {...RUN_STATUS.running} />;
  if (progress) return <Status {...progressLook(progress)} />;
  const result = report?.nodes[node];
  if (!report || !result) return null;
  const { rows } = result;
  if (report.status !== "done" && report.status !== "incomplete") return <Status {...RUN_STATUS[report.status]} />;
  return (
    <>
      {result.failed > 0 ? (
        <Status icon={X} tone="bad" word={`${count(result.failed)} of ${count(rows)} failed`} />
      ) : (
        <Status icon={Check} tone="good" word={`${count(rows - result.notRun)} of ${count(rows)} answered`} />
      )}
      <span className="truncate text-muted">
        {facts(duration(report.elapsedMs), result.reused > 0 && `${count(result.reused)} reused`)}
      </span>
    </>
  );
}
