import { Shuffle } from "lucide-react";
import type { ReactNode } from "react";
import { ActionButton } from "@/actions/ActionButton";
import type { Comparison, Node } from "@/api/types";
import { Spacer } from "@/components/Bars";
import { IconButton } from "@/components/Button";
import { Select } from "@/components/Select";
import { count, plural } from "@/lib/format";
import { useNodeOutline } from "@/workflow/analysis";
import { useWorkflow } from "@/workflow/document";
import { titleOf } from "@/workflow/nodes";
import { MAIN, sourcesOf } from "@/workflow/wires";
import { openComparison, useAiNodes } from "./comparison";
import { PICKER, RulePicker } from "./RulePicker";
import { setUp } from "./setup";

const SIZES = [20, 50, 100, 200, 500, 1000];

type Props = { node: Node; comparison: Comparison | undefined };

/** Which node is compared, on which rows, and what makes an answer right. */
export function SetupBar({ node, comparison }: Props): ReactNode {
  const nodes = useAiNodes();
  const isShared = Boolean(node.compare?.shared && !node.compare.ownRows);
  return (
    <div className="flex h-11 shrink-0 items-center gap-4 border-b pr-4 pl-2">
      {nodes.length > 1 ? (
        <Select
          label="Node to compare"
          className={`${PICKER} font-semibold`}
          choices={nodes.map((other) => ({ value: other.id, label: titleOf(other) }))}
          value={node.id}
          onChange={openComparison}
        />
      ) : (
        <h2 className="truncate px-2 font-semibold">{titleOf(node)}</h2>
      )}
      {comparison && comparison.fields.length > 1 && (
        <Part title="Column">
          <Select
            label="Column to compare"
            className={PICKER}
            choices={comparison.fields.map((value) => ({ value, label: value }))}
            value={comparison.field}
            onChange={(field) => setUp(node.id, { field })}
          />
        </Part>
      )}
      <Part title="Sample">
        <SamplePicker node={node} comparison={comparison} isShared={isShared} />
      </Part>
      {!isShared && (
        <Part title="Labels">
          <LabelPicker node={node} />
        </Part>
      )}
      <Part title="Right if it">
        <RulePicker node={node} />
      </Part>
      <Spacer />
      {!isShared && (
        <ActionButton action="checkSample" variant="plain">
          Check a random sample
        </ActionButton>
      )}
    </div>
  );
}

function Part({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div className="flex min-w-0 items-center">
      <span className="shrink-0 text-muted">{title}</span>
      {children}
    </div>
  );
}

function SamplePicker({ node, comparison, isShared }: Props & { isShared: boolean }): ReactNode {
  const { shared, seed = 0 } = node.compare ?? {};
  const drawn = comparison?.rows.filter(({ isRandom }) => isRandom).length;
  const among = comparison && !comparison.shared ? comparison.among : Infinity;
  const sizes = [...SIZES.filter((size) => size < among), ...(among <= Math.max(...SIZES) ? [among] : [])];
  const words = (size: number): string =>
    size >= among
      ? `all ${plural(among, "row")}`
      : `${count(size)} of ${among === Infinity ? "my" : count(among)} rows`;
  const choices = sizes.map((value): { value: number | "shared"; label: string } => ({ value, label: words(value) }));
  if (shared) choices.unshift({ value: "shared", label: `the ${plural(shared.rows.length, "shared row")}` });
  return (
    <>
      <Select<number | "shared">
        label="Sample"
        className={PICKER}
        choices={choices}
        value={isShared ? "shared" : (drawn ?? 0)}
        placeholder={drawn === undefined ? "random rows" : words(drawn)}
        onChange={(rows) =>
          setUp(node.id, rows === "shared" ? { ownRows: undefined } : { rows, ownRows: shared && true })
        }
      />
      {!isShared && drawn !== among && (
        <IconButton icon={Shuffle} label="Draw other rows" onClick={() => setUp(node.id, { seed: seed + 1 })} />
      )}
    </>
  );
}

function LabelPicker({ node }: { node: Node }): ReactNode {
  const [source] = sourcesOf(useWorkflow(), { node: node.id, port: MAIN });
  const columns = useNodeOutline(source?.node ?? "")?.outputs.find(({ port }) => port === source?.port)?.columns ?? [];
  const choices = columns.map(({ name }) => ({ value: name, label: `column ${name}` }));
  return (
    <Select<string | undefined>
      label="Labels"
      className={PICKER}
      choices={[{ value: undefined, label: "my corrections" }, ...choices]}
      value={node.compare?.labelColumn}
      onChange={(labelColumn) => setUp(node.id, { labelColumn })}
    />
  );
}
