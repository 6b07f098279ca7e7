import { Plus, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { ActionButton } from "@/actions/ActionButton";
import type { Comparison, Node } from "@/api/types";
import { Spacer } from "@/components/Bars";
import { Button } from "@/components/Button";
import { Segmented } from "@/components/Segmented";
import { count, plural } from "@/lib/format";
import { AnswerRow } from "./AnswerRow";
import { FILTERS, type Filter, type Preset, rowsIn } from "./filters";
import { VariantHead } from "./VariantHead";
import { classTitle } from "./wording";

const PAGE = 100;
const REM = { index: 3.5, input: 12, label: 7, variant: 11.5 };
const HEAD = "sticky top-0 z-10 bg-sunken px-3 py-2 text-left shadow-[0_1px_0_var(--color-line)]";

type Props = {
  node: Node;
  comparison: Comparison;
  filter: Filter;
  onFilter: (filter: Filter) => void;
  edited: number | null;
  onEdit: (variant: number | null) => void;
};

/** The variants side by side, a row for each row of the sample. */
export function Answers({ node, comparison, filter, onFilter, edited, onEdit }: Props): ReactNode {
  const { columns, variants } = comparison;
  const [most, setMost] = useState(PAGE);
  const rows = rowsIn(comparison, filter);
  const hasLabels = comparison.rows.some(({ label }) => label !== null);
  const least = REM.index + REM.input + (hasLabels ? REM.label : 0) + variants.length * REM.variant;
  return (
    <>
      <FilterBar comparison={comparison} filter={filter} onFilter={onFilter} />
      <div className="isolate min-h-0 flex-1 overflow-auto">
        <table
          aria-label="Answers"
          className="w-full table-fixed border-separate border-spacing-0"
          style={{ minWidth: `${least}rem` }}
        >
          <thead>
            <tr className="align-bottom">
              <th aria-label="Row" className={HEAD} style={{ width: `${REM.index}rem` }} />
              <th className={`${HEAD} truncate font-semibold`}>{columns.join(" · ")}</th>
              {hasLabels && (
                <th
                  className={`${HEAD} border-l font-semibold`}
                  style={{ width: hasLongLabels(comparison) ? undefined : `${REM.label}rem` }}
                >
                  Label
                </th>
              )}
              {variants.map((variant, at) => (
                <th
                  key={variant.node}
                  ref={edited === at ? reveal : undefined}
                  aria-label={variant.name}
                  className={`${HEAD} border-l align-top font-normal ${edited === at ? "bg-selected!" : "bg-accent-faint!"}`}
                  style={{ width: hasLongAnswers(comparison) ? undefined : `${REM.variant}rem` }}
                >
                  <VariantHead node={node} comparison={comparison} at={at} onEdit={onEdit} />
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.slice(0, most).map((row) => (
              <AnswerRow key={row.id} row={row} columns={columns} hasLabels={hasLabels} />
            ))}
          </tbody>
        </table>
        {rows.length === 0 && <p className="p-6 text-center text-muted">No row of the sample is like that.</p>}
        {rows.length > most && (
          <Button className="m-3" onClick={() => setMost(most + 2 * PAGE)}>
            Show more of the {count(rows.length)} rows
          </Button>
        )}
      </div>
    </>
  );
}

function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

/** Free text shares the width with the input, where a class needs little of it. */
function hasLongAnswers({ rows }: Comparison): boolean {
  return rows.some(({ answers }) => answers.some((answer) => answer.status === "answered" && answer.text.length > 40));
}

function hasLongLabels({ rows }: Comparison): boolean {
  return rows.some(({ label }) => /\S{13}|.{30}/.test(label ?? ""));
}

function FilterBar({ comparison, filter, onFilter }: Pick<Props, "comparison" | "filter" | "onFilter">): ReactNode {
  const counted = (["All", ...Object.keys(FILTERS)] as Preset[]).map((value) => ({
    value,
    rows: rowsIn(comparison, value).length,
  }));
  const offered = counted.filter(
    ({ value, rows }) => rows > 0 || value === filter || (value === "Differ" && comparison.variants.length > 1),
  );
  return (
    <div className="flex h-11 shrink-0 items-center gap-3 border-b px-4">
      <Segmented<Filter>
        label="Rows to show"
        choices={offered.map(({ value, rows }) => ({
          value,
          label: `${value} ${count(rows)}`,
          className: value === "Failed" ? "text-bad" : undefined,
        }))}
        value={filter}
        onChange={onFilter}
      />
      {typeof filter === "object" && (
        <button
          type="button"
          title="Show all rows"
          className="chip flex min-w-0 items-center gap-1"
          onClick={() => onFilter("All")}
        >
          <span className="truncate">
            {classTitle(filter.label)} → {classTitle(filter.answer)} ·{" "}
            {plural(rowsIn(comparison, filter).length, "row")}
          </span>
          <X />
        </button>
      )}
      <Spacer />
      <ActionButton action="addVariant" variant="plain">
        <Plus />
        Add a variant
      </ActionButton>
    </div>
  );
}
