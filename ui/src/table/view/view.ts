import type { CellTest, Condition, View } from "@/api/types";
import { count } from "@/lib/format";

const VALUES_NAMED = 3;

export const EMPTY_VALUE = "(empty)";

export function testOn({ conditions }: View, column: string): CellTest | undefined {
  return conditions?.find((condition) => condition.column === column)?.test;
}

/** A column has one test at most, and undefined takes it away. */
export function withTest(view: View, column: string, test: CellTest | undefined): View {
  const others = view.conditions?.filter((condition) => condition.column !== column) ?? [];
  return { ...view, conditions: test ? [...others, { column, test }] : others };
}

/** "total from 10 up to 20" */
export function describe({ column, test }: Condition): string {
  switch (test.type) {
    case "empty":
      return `${column} is empty`;
    case "filled":
      return `${column} is not empty`;
    case "contains":
      return `${column} contains “${test.text}”`;
    case "between":
      return [column, test.from && `from ${test.from}`, test.to && `up to ${test.to}`].filter(Boolean).join(" ");
    case "oneOf": {
      const named = test.values.slice(0, VALUES_NAMED).map((value) => value || EMPTY_VALUE);
      const others = test.values.length - named.length;
      return `${column} is ${[...named, ...(others > 0 ? [`${count(others)} more`] : [])].join(" or ")}`;
    }
  }
}
