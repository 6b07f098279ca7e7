import { Check, TriangleAlert, X } from "lucide-react";
import { type ReactNode, useMemo, useRef, useState } from "react";
import type { Node, NodeId, RunReport } from "@/api/types";
import { PaneBar } from "@/components/Bars";
import { EmptyState } from "@/components/EmptyState";
import { Split } from "@/components/Split";
import { Status } from "@/components/Status";
import { count, duration, facts } from "@/lib/format";
import { useNodeProgress } from "@/run/runs";
import { progressLook, RUN_STATUS } from "@/run/wording";
import { columnsOf } from "@/table/columns";
import { Grid } from "@/table/grid/Grid";
import { NoTable } from "@/table/NoTable";
import { OutOfDate } from "@/table/OutOfDate";
import { everyRow, useFirstPage, useRowsAt } from "@/table/rows";
import { kindOf } from "@/workflow/document";
import { Answer } from "./Answer";
import type { Testing } from "./useTesting";

type Props = { node: Node; testing: Testing };

/** The columns that a node adds, level with its input, above the whole answer for the current row. */
export function AnswersPane({ node, testing }: Props): ReactNode {
  const source = everyRow(testing.output);
  const page = useFirstPage(source).data;
  const inputRows = useFirstPage(testing.input && everyRow(testing.input)).data?.matching;

  // Where rows leave by another port, or all become one, the two grids no longer line up.
  const own = useState(0);
  const [wanted, setPosition] = page?.matching === inputRows ? [testing.sample, testing.setSample] : own;
  const position = Math.max(0, Math.min(wanted, (page?.matching ?? 0) - 1));
  const row = useRowsAt(source, [position])(position);
  const columns = useMemo(
    () =>
      columnsOf(page?.columns ?? [], node.id)
        .filter(({ origin }) => origin === node.id)
        .map((column) => ({ ...column, added: true })),
    [page?.columns, node.id],
  );
  const pane = useRef<HTMLElement>(null);
  const [fixing, setFixing] = useState(false);
  // What a web call would have sent, or what a script logged.
  const notes = kindOf(node)?.category === "tool" && testing.last?.nodes[node.id]?.notes.join("\n");

  const grid = page && (
    <div className="flex h-full flex-col">
      <Grid
        label="Output rows"
        source={source}
        rowCount={page.matching}
        columns={columns}
        sample={page.rows}
        position={position}
        onPosition={(next) => {
          setPosition(next);
          setFixing(false);
        }}
        onFix={() => setFixing(true)}
      />
      {notes && (
        <p className="passage m-4 max-h-40 shrink-0 overflow-y-auto bg-sunken wrap-anywhere text-muted">{notes}</p>
      )}
    </div>
  );
  const answer = row && (
    <Answer
      table={source.table}
      row={row}
      columns={columns}
      ready={testing.ready}
      fixing={fixing}
      onFixing={(next) => {
        setFixing(next);
        if (!next) pane.current?.querySelector<HTMLElement>("[role=grid]")?.focus();
      }}
    />
  );
  return (
    <section ref={pane} aria-label="Output" className="flex h-full flex-col">
      <PaneBar title="Output">
        <Verdict node={node.id} report={testing.last} />
      </PaneBar>
      {page === null && <NoTable node={node.id} />}
      {page && <OutOfDate node={node.id} />}
      {page?.matching === 0 && <EmptyState title="Answers appear here" hint="Once there is a row to test on." />}
      {page && page.matching > 0 && (
        <div className="min-h-0 flex-1">
          <Split name="answers" initialPercent={52} top={grid} bottom={answer} />
        </div>
      )}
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
  if (rows === 0) return <Status icon={TriangleAlert} tone="warn" word="No ticked row came this far" />;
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
