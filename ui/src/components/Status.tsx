import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { classes } from "@/lib/classes";
import { TONE_ICONS, TONE_TEXT, type Tone } from "./tones";

/** A state is told three ways, so that none depends on seeing colour. */
export type StatusLook = { icon: LucideIcon; word: string; tone: Tone };

export function Status({ icon: Icon, word, tone }: StatusLook): ReactNode {
  return (
    <span className={classes("inline-flex items-center gap-1 whitespace-nowrap", TONE_TEXT[tone])}>
      <Icon className="size-3" strokeWidth={2.5} />
      {word}
    </span>
  );
}

/** A sentence about something that went well or badly. */
export function Message({ tone, children }: { tone: keyof typeof TONE_ICONS; children: ReactNode }): ReactNode {
  const Icon = TONE_ICONS[tone];
  return (
    <p role={tone === "good" ? "status" : "alert"} className={classes("col-span-full flex gap-1.5", TONE_TEXT[tone])}>
      <Icon className="mt-0.75" />
      <span className="min-w-0 wrap-anywhere select-text">{children}</span>
    </p>
  );
}
