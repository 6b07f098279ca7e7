import { useMemo } from "react";
import type { Node } from "@/api/types";
import { namesColumn, placeholdersIn } from "@/forms/template/chips";
import { useNodeOutline } from "@/workflow/analysis";

/** Input columns, led by those that the node's settings name, since a narrow pane has room for few. */
export function useReadFirst<Column extends { name: string }>(node: Node, columns: Column[]): Column[] {
  const variables = useNodeOutline(node.id)?.variables ?? [];
  const named = Object.values(node.config)
    .flatMap((value) => (typeof value === "string" ? placeholdersIn(value, variables) : []))
    .flatMap(({ variable }) => (variable && namesColumn(variable) ? [variable.label] : []));
  // As text, so that typing between the placeholders redraws no row.
  const key = JSON.stringify(named);
  return useMemo(() => {
    const isRead = ({ name }: Column): number => Number((JSON.parse(key) as string[]).includes(name));
    return columns.toSorted((a, b) => isRead(b) - isRead(a));
  }, [columns, key]);
}
