import type { ReactNode, UIEvent } from "react";
import type { Node } from "@/api/types";
import { FORM_GRID } from "@/components/Field";
import { SideBySide } from "@/components/Split";
import { Message } from "@/components/Status";
import { SchemaForm } from "@/forms/SchemaForm";
import { outermost, settingsOf } from "@/forms/settings";
import { SampleRow } from "@/forms/template/sample";
import { NodeTable } from "@/table/NodeTable";
import { NoTable } from "@/table/NoTable";
import { everyRow, useFirstPage, useTableAt } from "@/table/rows";
import { TableView } from "@/table/TableView";
import { useNodeOutline, useNodePreview, useProblems } from "@/workflow/analysis";
import { kindOf, useWorkflow } from "@/workflow/document";
import { MAIN, sourcesOf } from "@/workflow/wires";
import { AnswersPane } from "./AnswersPane";
import { InputPane } from "./InputPane";
import { canBeTested, type Testing } from "./useTesting";

type Props = { node: Node; testing: Testing; onTypeRows: () => void };

/** The settings beside the rows that they shape; for a node that can be tested, between its input and its answers. */
export function SetupTab({ node, testing, onTypeRows }: Props): ReactNode {
  if (!canBeTested(node)) {
    return (
      <SideBySide name="setup" initialPercent={36} left={<SetupForm node={node} />} right={<Result node={node} />} />
    );
  }
  const form = (
    <SampleRow value={{ index: testing.sample, pinned: testing.pinned }}>
      <SetupForm node={node} />
    </SampleRow>
  );
  return (
    <div onScrollCapture={keepGridsLevel} className="h-full">
      <SideBySide
        name="input"
        initialPercent={28}
        left={<InputPane node={node} testing={testing} onTypeRows={onTypeRows} />}
        right={
          <SideBySide
            name="output"
            initialPercent={53}
            left={form}
            right={<AnswersPane node={node} testing={testing} />}
          />
        }
      />
    </div>
  );
}

/** Until a node has rows of its own, those that come in show what there is to work with. */
function Result({ node }: { node: Node }): ReactNode {
  const [source] = sourcesOf(useWorkflow(), { node: node.id, port: MAIN });
  const own = useFirstPage(everyRow(useTableAt({ node: node.id, port: MAIN }))).data;
  const input = useTableAt(source ?? { node: node.id, port: MAIN });
  const needsSetup = useNodePreview(node.id)?.state === "needsSetup";
  if (!source || own !== null || !needsSetup) return <NodeTable node={node} title="Rows" />;
  return <TableView title="Input" table={input} absent={<NoTable node={node.id} />} />;
}

/** Input and output scroll together while they have the same rows. Only the grid under the pointer leads. */
function keepGridsLevel({ target: leader, currentTarget: panes }: UIEvent): void {
  if (!(leader instanceof Element) || !leader.matches("[role=grid]:hover")) return;
  for (const grid of panes.querySelectorAll("[role=grid]")) {
    if (grid !== leader && grid.ariaRowCount === leader.ariaRowCount) grid.scrollTop = leader.scrollTop;
  }
}

function SetupForm({ node }: { node: Node }): ReactNode {
  const names = settingsOf(kindOf(node)).map(({ name }) => name);
  const fieldless = useProblems((problem) => problem.node === node.id && !names.includes(outermost(problem.setting)));
  const notes = useNodeOutline(node.id)?.notes ?? [];
  return (
    <section aria-label="Settings of the node" className={`${FORM_GRID} isolate h-full overflow-y-auto px-5 py-4`}>
      {fieldless.map(({ message }) => (
        <Message key={message} tone="warn">
          {message}
        </Message>
      ))}
      <SchemaForm node={node} tab="setup" />
      {notes.map((note) => (
        <p key={note} className="passage col-span-full bg-sunken text-muted">
          {note}
        </p>
      ))}
    </section>
  );
}
