import { type ReactNode, use } from "react";
import type { NodeId, Variable } from "@/api/types";
import { SearchList } from "@/components/SearchList";
import { everyRow, useFirstPage, useInputTable, useRowsAt } from "@/table/rows";
import { namesColumn } from "./chips";
import { SampleRow } from "./sample";

type Props = { node: NodeId; variables: Variable[]; onPick: (variable: Variable) => void; onPicked: () => void };

/** What a template can name, with each column's value in the sample row. */
export function VariableList({ node, variables, onPick, onPicked }: Props): ReactNode {
  const { index, pinned } = use(SampleRow);
  const table = useInputTable(node, pinned);
  const input = table && everyRow(table);
  const [columns, row] = [useFirstPage(input).data?.columns, useRowsAt(input, [index])(index)];
  const sampleOf = (variable: Variable): string | undefined => {
    if (!columns || !namesColumn(variable)) return undefined;
    return row?.cells[columns.findIndex(({ name }) => name === variable.label)] || undefined;
  };
  const items = variables.map((variable) => ({
    key: variable.expression,
    label: variable.label,
    group: variable.group,
    note: sampleOf(variable) ?? variable.description,
    pick: () => onPick(variable),
  }));
  return <SearchList label="Search columns" items={items} onPicked={onPicked} />;
}
