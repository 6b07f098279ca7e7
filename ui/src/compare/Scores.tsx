import { ArrowDown, ArrowUp, Equal, EqualApproximately, Maximize2, Minimize2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Comparison, Finding } from "@/api/types";
import { PaneBar, Spacer } from "@/components/Bars";
import { IconButton } from "@/components/Button";
import { EmptyState } from "@/components/EmptyState";
import { Select } from "@/components/Select";
import { Message, type StatusLook } from "@/components/Status";
import { TONE_TEXT } from "@/components/tones";
import { CostPlot } from "./CostPlot";
import type { Filter } from "./filters";
import { Matrix, type MatrixProps, Mistakes } from "./Matrix";
import { PICKER } from "./RulePicker";
import { interval, percent } from "./wording";

/** The matrix of more is too wide to take in at a glance. */
const FEW_CLASSES = 6;

const FINDINGS: Record<Finding, Omit<StatusLook, "word">> = {
  better: { icon: ArrowUp, tone: "good" },
  worse: { icon: ArrowDown, tone: "bad" },
  same: { icon: Equal, tone: "muted" },
  tooSmall: { icon: EqualApproximately, tone: "warn" },
};

type Props = { comparison: Comparison; filter: Filter; onFilter: (filter: Filter) => void };

export function Scores(props: Props): ReactNode {
  const { variants, problems, notes, shared, canBeScored } = props.comparison;
  const [wide, setWide] = useState(false);
  const isScored = variants.some(({ score }) => score);
  return (
    <section aria-label="Scores" className={`flex min-w-88 shrink-0 flex-col ${wide ? "w-2/3" : "w-[28%]"}`}>
      <PaneBar title="Scores">
        {shared && (
          <span className="truncate text-muted" title={shared.model}>
            Shared: {percent(shared.score.accuracy)} ({interval(shared.score)}) on {shared.model}
          </span>
        )}
        <Spacer />
        {isScored && (
          <IconButton
            icon={wide ? Minimize2 : Maximize2}
            label={wide ? "Narrow the scores" : "Widen the scores"}
            className="-mr-2"
            onClick={() => setWide(!wide)}
          />
        )}
      </PaneBar>
      <div className="flex min-h-0 flex-1 flex-col gap-4 overflow-y-auto p-4">
        {problems.map((problem) => (
          <Message key={problem} tone="warn">
            {problem}
          </Message>
        ))}
        {isScored && (
          <>
            <Findings comparison={props.comparison} />
            <CostPlot variants={variants} />
            <Classes {...props} wide={wide} />
            <ul aria-label="How rows count" className="text-xs text-muted">
              {notes.map((note) => (
                <li key={note}>{note}</li>
              ))}
            </ul>
          </>
        )}
        {!isScored && problems.length === 0 && canBeScored && (
          <EmptyState
            title="No answer to score yet"
            hint="Run the comparison. Answers that are known already cost nothing."
          />
        )}
        {!isScored && problems.length === 0 && !canBeScored && (
          <EmptyState
            title="No labels yet"
            hint="To score the answers, choose the column that holds the right ones, or check a random sample yourself. Free text can be held to a pattern or a rubric."
          />
        )}
      </div>
    </section>
  );
}

function Findings({ comparison }: { comparison: Comparison }): ReactNode {
  const lines = comparison.variants.flatMap(({ name, node, againstCurrent, againstShared }) =>
    [againstCurrent, againstShared].flatMap((difference) => (difference ? [{ name, node, ...difference }] : [])),
  );
  return (
    <ul aria-label="Differences" className="flex flex-col gap-2 empty:hidden">
      {lines.map(({ name, node, finding, words }) => {
        const { icon: Icon, tone } = FINDINGS[finding];
        return (
          <li key={node + words} className="flex gap-2">
            <Icon className={`mt-0.75 ${TONE_TEXT[tone]}`} strokeWidth={2.5} />
            <p className="select-text">
              <strong className="font-semibold">{name}.</strong> {words}
            </p>
          </li>
        );
      })}
    </ul>
  );
}

function Classes({ comparison, filter, onFilter, wide }: Props & { wide: boolean }): ReactNode {
  const [chosen, setChosen] = useState(0);
  const offered = comparison.variants.flatMap(({ name, score }, at) =>
    score?.classes.length ? [{ value: at, label: name, score }] : [],
  );
  const shown = offered.find(({ value }) => value === chosen) ?? offered[0];
  if (!shown) return null;
  const cells: MatrixProps = {
    score: shown.score,
    opened: typeof filter === "object" && filter.variant === shown.value ? filter : undefined,
    onOpen: (cell) => onFilter(cell ? { ...cell, variant: shown.value } : "All"),
  };
  return (
    <div>
      <div className="flex h-7 items-center justify-between">
        <h3 className="font-semibold">By class</h3>
        {offered.length > 1 && (
          <Select
            label="Variant to show by class"
            className={`${PICKER} -mr-2`}
            choices={offered}
            value={shown.value}
            onChange={setChosen}
          />
        )}
      </div>
      {shown.score.classes.length > FEW_CLASSES && !wide && <Mistakes {...cells} />}
      <Matrix {...cells} />
    </div>
  );
}
