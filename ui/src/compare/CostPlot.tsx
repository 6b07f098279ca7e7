import type { ReactNode } from "react";
import type { VariantResult } from "@/api/types";
import { usd } from "@/lib/format";
import { interval, percent } from "./wording";

const HEIGHT = 128;
const LINE_HEIGHT = 14;

/** The least of 1, 2, 4, 6 or 10 times a power of ten that leaves room beside the dearest point. */
function roundUp(amount: number): number {
  const power = 10 ** Math.floor(Math.log10(amount));
  return Number((([1, 2, 4, 6].find((step) => step * power >= amount) ?? 10) * power).toPrecision(1));
}

/** Cost against accuracy, with each variant's interval as a bar. */
export function CostPlot({ variants }: { variants: VariantResult[] }): ReactNode {
  const points = variants
    .flatMap(({ name, node, score, perThousandUsd: cost }) =>
      score && cost !== null ? [{ name, node, score, cost }] : [],
    )
    .sort((a, b) => b.score.accuracy - a.score.accuracy);
  const unpriced = variants.filter(({ score, perThousandUsd }) => score && perThousandUsd === null);
  const dearest = roundUp(Math.max(0.01, ...points.map(({ cost }) => cost * 1.1)));
  const floor = Math.floor(Math.min(0.8, ...points.map(({ score }) => score.low)) * 5) / 5;
  const top = (share: number): number => ((1 - share) / (1 - floor)) * HEIGHT;
  const named: { cost: number; top: number }[] = [];
  return (
    <figure aria-label="Cost against accuracy" className="shrink-0">
      <figcaption className="font-semibold">Accuracy and cost per 1,000 rows</figcaption>
      <div className="relative mt-4 ml-10 border-b border-b-edge text-xs tabular-nums" style={{ height: HEIGHT }}>
        {[1, (1 + floor) / 2, floor].map((share) => (
          <div key={share} aria-hidden className="absolute inset-x-0 border-t" style={{ top: top(share) }}>
            <span className="absolute right-full mr-2 -translate-y-1/2 text-muted">{percent(share)}</span>
          </div>
        ))}
        {points.map(({ name, node, score, cost }) => {
          // The names of points that are close would lie on each other.
          const near = named.filter((other) => Math.abs(other.cost - cost) < 0.5 * dearest);
          const taken = Math.max(top(score.accuracy), ...near.map((other) => other.top + LINE_HEIGHT));
          named.push({ cost, top: taken });
          const words = `${name}: ${percent(score.accuracy)} (${interval(score)}), ${usd(cost)} per 1,000 rows`;
          return (
            <div
              key={node}
              role="img"
              aria-label={words}
              title={words}
              className="absolute top-0"
              style={{ left: `${(100 * cost) / dearest}%` }}
            >
              <div
                className="absolute w-1 -translate-x-1/2 rounded-full bg-accent/30"
                style={{ top: top(score.high), height: top(score.low) - top(score.high) }}
              />
              <div
                className="absolute size-2.5 -translate-1/2 rounded-full bg-accent ring-2 ring-surface"
                style={{ top: top(score.accuracy) }}
              />
              <span
                className={`absolute max-w-32 -translate-y-1/2 truncate rounded-sm bg-surface/80 px-0.5 ${cost > 0.65 * dearest ? "right-2" : "left-2"}`}
                style={{ top: taken }}
              >
                {name}
              </span>
            </div>
          );
        })}
      </div>
      <div aria-hidden className="mt-1 ml-10 flex justify-between text-xs text-muted tabular-nums">
        {[0, dearest / 2, dearest].map((amount) => (
          <span key={amount}>{usd(amount)}</span>
        ))}
      </div>
      {unpriced.length > 0 && (
        <p className="mt-1 text-xs text-muted">
          Not shown, as the cost is unknown: {unpriced.map(({ name }) => name).join(", ")}.
        </p>
      )}
    </figure>
  );
}
