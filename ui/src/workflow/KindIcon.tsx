import {
  ArrowDownWideNarrow,
  Bell,
  Blend,
  BookOpen,
  BookPlus,
  BookUser,
  Bot,
  Box,
  Braces,
  Brain,
  CalendarClock,
  Columns3,
  CopyMinus,
  Database,
  FileOutput,
  FolderInput,
  FolderOpen,
  Funnel,
  Globe,
  Languages,
  ListEnd,
  ListPlus,
  type LucideIcon,
  Merge,
  MessageCircleQuestionMark,
  Route,
  Rows3,
  ScanText,
  Sigma,
  Signpost,
  Smile,
  Sparkles,
  Split,
  Table2,
  Tags,
  TextCursorInput,
  TextQuote,
  UserCheck,
  Variable,
  WandSparkles,
  Webhook,
  Workflow,
  Zap,
} from "lucide-react";
import type { ReactNode } from "react";
import type { Category, KindInfo } from "@/api/types";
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

/** A kind that is not listed has its category's icon. */
const OWN_ICONS: Record<string, LucideIcon> = {
  "folder.read": FolderOpen,
  "table.inline": TextCursorInput,
  "ai.classify": Tags,
  "ai.extract": ScanText,
  "ai.summarize": TextQuote,
  "ai.translate": Languages,
  "ai.sentiment": Smile,
  "ai.transform": WandSparkles,
  "ai.ask": MessageCircleQuestionMark,
  "ai.decision": Signpost,
  "ai.route": Route,
  "records.find": BookUser,
  "records.save": BookPlus,
  "ai.brain": Brain,
  "ai.agent": Bot,
  "table.columns": Columns3,
  "table.sort": ArrowDownWideNarrow,
  "table.limit": ListEnd,
  "table.dedupe": CopyMinus,
  "table.split": Rows3,
  "table.join": Blend,
  "table.sql": Database,
  "table.new": ListPlus,
  "flow.if": Funnel,
  "flow.merge": Merge,
  "flow.variables": Variable,
  "flow.call": Workflow,
  "knowledge.search": BookOpen,
  "flow.approval": UserCheck,
  notify: Bell,
  "http.request": Globe,
  "trigger.schedule": CalendarClock,
  "trigger.file": FolderInput,
  "trigger.webhook": Webhook,
};

export function KindIcon({ kind }: { kind: KindInfo | undefined }): ReactNode {
  const Icon = kind ? (OWN_ICONS[kind.kind] ?? ICONS[kind.category]) : Box;
  const colours = kind?.category === "ai" ? "bg-accent-soft text-accent" : "bg-hover text-ink";
  return (
    <span className={classes("grid size-7 shrink-0 place-items-center rounded-md", colours)}>
      <Icon />
    </span>
  );
}
