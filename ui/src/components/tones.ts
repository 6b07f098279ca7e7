import { Check, CircleX, type LucideIcon, TriangleAlert } from "lucide-react";

export const TONE_TEXT = {
  plain: "text-ink",
  muted: "text-muted",
  accent: "text-accent",
  good: "text-good",
  warn: "text-warn",
  bad: "text-bad",
};

export type Tone = keyof typeof TONE_TEXT;

export const TONE_ICONS: Record<"good" | "warn" | "bad", LucideIcon> = {
  good: Check,
  warn: TriangleAlert,
  bad: CircleX,
};
