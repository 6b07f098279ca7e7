import type { Score, VariantResult } from "@/api/types";
import { duration, facts, usd } from "@/lib/format";

/** Only all is 100%, and only none is 0%. */
export function percent(share: number): string {
  const rounded = Math.round(share * 100);
  const isMisleading = (rounded === 100 && share < 1) || (rounded === 0 && share > 0);
  return `${isMisleading ? Math.min(Math.max(share * 100, 0.1), 99.9).toFixed(1) : rounded}%`;
}

/** "71–93%", rounded outwards. */
export function interval({ low, high }: Score): string {
  return `${Math.floor(low * 100)}–${Math.ceil(high * 100)}%`;
}

/** "$0.12 per 1,000 · 0.9 s" */
export function economics({ perThousandUsd, isDiscounted, medianMs }: VariantResult): string {
  return facts(
    perThousandUsd === null ? "cost unknown" : `${usd(perThousandUsd)} per 1,000${isDiscounted ? " with economy" : ""}`,
    medianMs !== null && duration(medianMs),
  );
}

export function classTitle(name: string | null): string {
  return name === null ? "Failed" : name || "(none)";
}
