import { type LucideIcon, Minus, Pencil, Plus } from "lucide-react";
import type { ChangeMark } from "@/api/types";
import type { Tone } from "@/components/tones";

type Look = { icon: LucideIcon; word: string; tone: Tone; card: string; wire: string };

/** How a proposed change is drawn. */
export const MARKS: Record<ChangeMark, Look> = {
  added: {
    icon: Plus,
    word: "New",
    tone: "accent",
    card: "border-dashed border-accent bg-accent-faint",
    wire: "stroke-accent stroke-2 [stroke-dasharray:6_4]",
  },
  changed: { icon: Pencil, word: "Changed", tone: "warn", card: "border-warn-edge bg-surface", wire: "" },
  removed: {
    icon: Minus,
    word: "Removed",
    tone: "bad",
    card: "border-dashed border-bad bg-bad-soft",
    wire: "stroke-bad opacity-70 [stroke-dasharray:2_5]",
  },
};
