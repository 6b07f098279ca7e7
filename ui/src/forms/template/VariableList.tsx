import { useQuery } from "@tanstack/react-query";
import { type ReactNode, use } from "react";
import { query } from "@/api/queries";
import type { NodeId, Variable } from "@/api/types";
import { SearchList } from "@/components/SearchList";
import { useTableAt } from "@/table/rows";
import { useWorkflow } from "@/workflow/document";
import { MAIN, sourcesOf } from "@/workflow/wires";
import { namesColumn } from "./chips";
import { SampleRow } from "./sample";

type Props = { node: NodeId; variables: Variable[]; onPick: (variable: Variable) => void; onPicked: () => void };

/** What a template can name, with each column's value in the sample row. */
export function VariableList({ node, variables, onPick, onPicked }: Props): ReactNode {
  const [input] = sourcesOf(useWorkflow(), { node, port: MAIN });
  const table = useTableAt(input ?? { node, port: MAIN });
  const { data } = useQuery({
    ...query("read_rows", { table, query: { filter: "all", search: "", offset: use(SampleRow), limit: 1 } }),
    enabled: input !== undefined,
  });
  const sampleOf = (variable: Variable): string | undefined => {
    if (!data || !namesColumn(variable)) return undefined;
    return data.rows[0]?.cells[data.columns.findIndex(({ name }) => name === variable.label)] || undefined;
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
