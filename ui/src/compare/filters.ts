import type { ComparedAnswer, ComparedRow, Comparison } from "@/api/types";

export const FILTERS = {
  Differ: ({ differs }) => differs,
  Changed: ({ was }) => was !== null,
  Wrong: ({ right }) => right === false,
  Failed: ({ status }) => status === "failed",
} satisfies Record<string, (answer: ComparedAnswer) => boolean>;

export type Preset = "All" | keyof typeof FILTERS;

/** A cell of one variant's confusion matrix. */
export type MatrixCell = { variant: number; label: string; answer: string | null };

export type Filter = Preset | MatrixCell;

export function rowsIn({ rows, variants }: Comparison, filter: Filter): ComparedRow[] {
  if (filter === "All") return rows;
  if (typeof filter === "string") return rows.filter(({ answers }) => answers.some(FILTERS[filter]));
  const cells = variants[filter.variant]?.score?.confusion;
  const cell = cells?.find(({ label, answer }) => label === filter.label && answer === filter.answer);
  return cell?.rows.flatMap((position) => rows[position] ?? []) ?? [];
}
