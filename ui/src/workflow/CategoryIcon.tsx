import { Box, Braces, FileOutput, type LucideIcon, Sigma, Sparkles, Split, Table2, Zap } from "lucide-react";
import type { ReactNode } from "react";
import type { Category } from "@/api/types";
import { classes } from "@/lib/classes";

const ICONS: Record<Category, LucideIcon> = {
  input: Table2,
  ai: Sparkles,
  table: Sigma,
  flow: Split,
  tool: Braces,
  output: FileOutput,
  trigger: Zap,
};

export function CategoryIcon({ category }: { category: Category | undefined }): ReactNode {
  const Icon = category ? ICONS[category] : Box;
  const colours = category === "ai" ? "bg-accent-soft text-accent" : "bg-hover text-ink";
  return (
    <span className={classes("grid size-7 shrink-0 place-items-center rounded-md", colours)}>
      <Icon />
    </span>
  );
}
