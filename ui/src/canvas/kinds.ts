import type { Category, KindInfo } from "@/api/types";
import type { NodeDraft } from "@/workflow/nodes";

/** The headings that kinds of node are offered under, in order. */
export const GROUPS: Record<Category, string> = {
  input: "Bring rows in",
  ai: "AI",
  table: "Shape the table",
  flow: "Branch and combine",
  tool: "Web and code",
  output: "Send rows out",
  trigger: "Start",
};

export function byGroup(a: KindInfo, b: KindInfo): number {
  const order = Object.keys(GROUPS);
  return order.indexOf(a.category) - order.indexOf(b.category);
}

export function draftOf({ title, kind }: KindInfo): NodeDraft {
  return { name: title, kind, config: {} };
}
