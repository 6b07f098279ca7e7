import { ArrowDown, ArrowUp, Equal, EqualApproximately } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Comparison, Finding } from "@/api/types";
import { PaneBar } from "@/components/Bars";
import { EmptyState } from "@/components/EmptyState";
import { Select } from "@/components/Select";
import { Message, type StatusLook } from "@/components/Status";
import { TONE_TEXT } from "@/components/tones";
import { CostPlot } from "./CostPlot";
import type { Filter } from "./filters";
import { Matrix } from "./Matrix";
import { PICKER } from "./RulePicker";
import { interval, percent } from "./wording";

const FINDINGS: Record<Finding, Omit<StatusLook, "word">> = {
  better: { icon: ArrowUp, tone: "good" },
  worse: { icon: ArrowDown, tone: "bad" },
  same: { icon: Equal, tone: "muted" },
  tooSmall: { icon: EqualApproximately, tone: "warn" },
};

type Props = { comparison: Comparison; filter: Filter; onFilter: (filter: Filter) => void };

export function Scores(props: Props): ReactNode {
  const { variants, problems, notes, shared, canBeScored } = props.comparison;
  const isScored = variants.some(({ score }) => score);
  return (
    <section aria-label="Scores" className="flex w-[28%] min-w-88 shrink-0 flex-col">
      <PaneBar title="Scores">
        {shared && (
          <span className="truncate text-muted" title={shared.model}>
            Shared: {percent(shared.score.accuracy)} ({interval(shared.score)}) on {shared.model}
          </span>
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
            <Classes {...props} />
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

function Classes({ comparison, filter, onFilter }: Props): ReactNode {
  const [chosen, setChosen] = useState(0);
  const offered = comparison.variants.flatMap(({ name, score }, at) =>
    score?.classes.length ? [{ value: at, label: name, score }] : [],
  );
  const shown = offered.find(({ value }) => value === chosen) ?? offered[0];
  if (!shown) return null;
  return (
    <div>
      <div className="flex h-7 items-center justify-between">
        <h3 className="font-semibold">
          By class <span className="font-normal text-muted">· answers across</span>
        </h3>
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
      <Matrix
        score={shown.score}
        opened={typeof filter === "object" && filter.variant === shown.value ? filter : undefined}
        onOpen={(cell) => onFilter(cell ? { ...cell, variant: shown.value } : "All")}
      />
    </div>
  );
}
