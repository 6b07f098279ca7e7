import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Popover } from "radix-ui";
import { type ReactNode, useState } from "react";
import { query } from "@/api/queries";
import type { CellTest, Position } from "@/api/types";
import { Button } from "@/components/Button";
import { TextInput } from "@/components/inputs";
import { PopoverPanel } from "@/components/Popover";
import { Segmented } from "@/components/Segmented";
import { count } from "@/lib/format";
import { useDebounced } from "@/lib/useDebounced";
import type { Column } from "../columns";
import type { RowSource } from "../rows";
import { EMPTY_VALUE, testOn, withTest } from "./view";

const NO_VALUES: CellTest = { type: "oneOf", values: [] };
const OPEN_RANGE: CellTest = { type: "between", from: "", to: "" };
const BLANKS: [string, CellTest][] = [
  ["Values", NO_VALUES],
  ["Contains", { type: "contains", text: "" }],
  ["Range", OPEN_RANGE],
  ["Empty", { type: "empty" }],
  ["Filled", { type: "filled" }],
];

/** Whether the test is yet to be filled in, and so would filter nothing. */
function isBlank(test: CellTest): boolean {
  if (test.type === "oneOf") return test.values.length === 0;
  if (test.type === "between") return !(test.from + test.to).trim();
  return test.type === "contains" && !test.text.trim();
}

type Props = {
  source: RowSource;
  column: Column;
  at: Position;
  onApply: (test: CellTest | undefined) => void;
  onClose: () => void;
};

export function ColumnFilter({ source, column, at, onApply, onClose }: Props): ReactNode {
  const isOrdered = column.type === "number" || column.type === "date";
  const applied = testOn(source.view, column.name);
  const [test, setTest] = useState(applied ?? (isOrdered ? OPEN_RANGE : NO_VALUES));
  const blanks = BLANKS.filter(([, blank]) => isOrdered || blank !== OPEN_RANGE);
  const example = column.type === "date" ? "2026-07-02" : undefined;
  const apply = (chosen: CellTest | undefined): void => {
    onApply(chosen);
    onClose();
  };

  return (
    <Popover.Root open onOpenChange={onClose}>
      <Popover.Anchor className="fixed" style={{ left: at.x, top: at.y }} />
      <PopoverPanel aria-label={`Filter ${column.name}`} onFocusOutside={(event) => event.preventDefault()}>
        <form
          className="flex min-h-0 flex-col gap-2 p-3"
          onSubmit={(event) => {
            event.preventDefault();
            apply(isBlank(test) ? undefined : test);
          }}
        >
          <Segmented
            label="Filter by"
            choices={blanks.map(([label, { type }]) => ({ label, value: type }))}
            value={test.type}
            onChange={(type) => setTest(blanks.find(([, blank]) => blank.type === type)?.[1] ?? NO_VALUES)}
          />
          {test.type === "oneOf" && (
            <Values
              source={source}
              column={column.name}
              ticked={test.values}
              onChange={(values) => setTest({ ...test, values })}
            />
          )}
          {test.type === "contains" && (
            <TextInput
              autoFocus
              label="Text to find"
              placeholder="Text to find"
              value={test.text}
              onChange={(text) => setTest({ ...test, text })}
            />
          )}
          {test.type === "between" && (
            <div className="flex items-center gap-2 text-muted *:text-ink">
              From
              <TextInput
                autoFocus
                label="From"
                placeholder={example}
                value={test.from}
                onChange={(from) => setTest({ ...test, from })}
              />
              to
              <TextInput label="To" placeholder={example} value={test.to} onChange={(to) => setTest({ ...test, to })} />
            </div>
          )}
          <div className="flex justify-end gap-2">
            {applied && <Button onClick={() => apply(undefined)}>Remove filter</Button>}
            <Button type="submit" variant="primary">
              Apply
            </Button>
          </div>
        </form>
      </PopoverPanel>
    </Popover.Root>
  );
}

type ValuesProps = { source: RowSource; column: string; ticked: string[]; onChange: (ticked: string[]) => void };

/** The column's values among the rows that pass every other filter. */
function Values({ source, column, ticked, onChange }: ValuesProps): ReactNode {
  const [typed, setTyped] = useState("");
  const view = { ...withTest(source.view, column, undefined), sort: undefined };
  const { data, error } = useQuery({
    ...query("column_values", { table: source.table, view, column, search: useDebounced(typed, 200) }),
    placeholderData: keepPreviousData,
  });
  const listed = data?.commonest.map(([value]) => value) ?? [];
  const unlisted = (data?.distinct ?? 0) - listed.length;
  const hasAll = listed.every((value) => ticked.includes(value));
  const toggle = (values: string[], on: boolean): void =>
    onChange([...ticked.filter((value) => !values.includes(value)), ...(on ? values : [])]);

  return (
    <>
      <div className="flex gap-3">
        <TextInput
          autoFocus
          type="search"
          label="Search values"
          placeholder="Search values"
          value={typed}
          onChange={setTyped}
        />
        <Button variant="link" onClick={() => toggle(listed, !hasAll)}>
          {hasAll && listed.length > 0 ? "Untick all" : "Tick all"}
        </Button>
      </div>
      <div className="-mx-1 max-h-52 min-h-16 overflow-y-auto">
        {data?.commonest.map(([value, rows]) => (
          <label key={value} className="option min-h-7 hover:bg-hover">
            <input
              type="checkbox"
              checked={ticked.includes(value)}
              onChange={(event) => toggle([value], event.target.checked)}
            />
            <span className="flex-1 truncate">{value || <i className="text-muted">{EMPTY_VALUE}</i>}</span>
            <span className="text-xs text-muted tabular-nums">{count(rows)}</span>
          </label>
        ))}
        <p className="px-2 py-1 text-xs text-muted empty:hidden">
          {error?.message ??
            (data ? unlisted > 0 && `Search to find any of ${count(unlisted)} rarer values.` : "Counting…")}
          {data?.distinct === 0 && "No value matches."}
        </p>
      </div>
    </>
  );
}
