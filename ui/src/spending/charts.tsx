import type { ReactNode } from "react";
import type { SpendLine } from "@/api/types";
import { count, day, facts } from "@/lib/format";
import { lineCost, lineDetail, type Measure, shares } from "./wording";

type Props = { title: string; lines: SpendLine[]; measure: Measure };

export const CARD = "min-w-0 rounded-lg border border-edge bg-surface p-4";

/** The least that is drawn for a line with any calls, so that a cheap day still shows. */
function barSize(line: SpendLine, share = 0): string {
  return line.calls > 0 ? `max(2px, ${100 * share}%)` : "0";
}

export function DayChart({ title, lines, measure }: Props): ReactNode {
  const heights = shares(lines, measure);
  const peak = lines[heights.indexOf(1)];
  const marks = [lines[0], lines[Math.floor(lines.length / 2)], lines.at(-1)];
  return (
    <section className={CARD}>
      <h2 className="font-semibold">{title}</h2>
      <p className="mt-2 text-xs text-muted">{peak && (measure === "calls" ? count(peak.calls) : lineCost(peak))}</p>
      <ul className="flex h-36 gap-0.5 border-t border-b border-b-edge">
        {lines.map((line, index) => {
          const label = facts(day(line.label), lineCost(line), lineDetail(line));
          return (
            <li
              key={line.label}
              aria-label={label}
              title={label}
              className="flex flex-1 items-end justify-center hover:bg-hover"
            >
              <div
                className="w-full max-w-12 rounded-t-sm bg-accent/80"
                style={{ height: barSize(line, heights[index]) }}
              />
            </li>
          );
        })}
      </ul>
      <div aria-hidden className="mt-1 flex justify-between text-xs text-muted">
        {marks.map((line) => line && <span key={line.label}>{day(line.label)}</span>)}
      </div>
    </section>
  );
}

export function Ranking({ title, lines, measure }: Props): ReactNode {
  const widths = shares(lines, measure);
  return (
    <section aria-label={title} className={`${CARD} flex-1`}>
      <h2 className="font-semibold">{title}</h2>
      <ul className="mt-2 flex max-h-96 flex-col gap-3 overflow-y-auto">
        {lines.map((line, index) => (
          <li key={line.label}>
            <div className="flex justify-between gap-3">
              <span className="truncate" title={line.label}>
                {line.label}
              </span>
              <span className="shrink-0 font-medium tabular-nums">{lineCost(line)}</span>
            </div>
            <Bar width={barSize(line, widths[index])} />
            <p className="text-xs text-muted">{lineDetail(line)}</p>
          </li>
        ))}
      </ul>
    </section>
  );
}

export function Bar({ width }: { width: string }): ReactNode {
  return (
    <div className="my-1 h-1.5 overflow-hidden rounded-full bg-hover">
      <div className="h-full bg-accent/80" style={{ width }} />
    </div>
  );
}
