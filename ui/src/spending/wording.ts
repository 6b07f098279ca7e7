import type { SpendLine } from "@/api/types";
import { facts, plural, usd } from "@/lib/format";

/** Calls at an unknown price make a line's cost a floor, or leave it unknown altogether. */
export function lineCost({ costUsd, unpriced }: SpendLine): string {
  if (unpriced === 0) return usd(costUsd);
  return costUsd === 0 ? "unknown" : `${usd(costUsd)} + unknown`;
}

export function lineDetail({ calls, unpriced, possiblyBilledUsd }: SpendLine): string {
  return facts(
    plural(calls, "call"),
    unpriced > 0 && `${plural(unpriced, "call")} at an unknown price`,
    possiblyBilledUsd > 0 && `${usd(possiblyBilledUsd)} more possibly billed`,
  );
}

/** What bars are drawn by: money, or calls where nothing has a known cost, as with a model on this computer. */
export type Measure = "costUsd" | "calls";

/** Each line's share of the largest, from 0 to 1. */
export function shares(lines: SpendLine[], measure: Measure): number[] {
  const largest = Math.max(...lines.map((line) => line[measure]));
  return lines.map((line) => (largest > 0 ? line[measure] / largest : 0));
}
