import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { call } from "@/api/commands";
import { query, useCommand } from "@/api/queries";
import type { Spending, WorkflowId } from "@/api/types";
import { Spacer } from "@/components/Bars";
import { Button } from "@/components/Button";
import { EmptyState } from "@/components/EmptyState";
import { Segmented } from "@/components/Segmented";
import { notifySaved } from "@/components/toasts";
import { count, usd } from "@/lib/format";
import { Bar, CARD, DayChart, Ranking } from "./charts";
import { lineCost, lineDetail } from "./wording";

const PERIODS = [7, 30, 90].map((days) => ({ value: days, label: `${days} days` }));

/** What runs and tests have cost, for one workflow or, given null, for the whole library. */
export function SpendingTab({ workflow }: { workflow: WorkflowId | null }): ReactNode {
  const [days, setDays] = useState(30);
  const period = { id: workflow, days };
  const { data: spending, error } = useQuery({ ...query("spending", period), placeholderData: keepPreviousData });
  if (error) return <EmptyState title="The spending could not be read" hint={error.message} />;
  if (!spending) return null;
  const { total, byDay, byWorkflow, byNode, byModel } = spending;
  const measure = total.costUsd > 0 ? "costUsd" : "calls";

  return (
    <div className="h-full overflow-y-auto bg-sunken">
      <div className="mx-auto flex max-w-5xl flex-col gap-4 p-6">
        <div className="flex">
          <Segmented label="Period" choices={PERIODS} value={days} onChange={setDays} />
          <Spacer />
          {total.calls > 0 && (
            <Button onClick={() => call("save_spending", period).then(notifySaved("Spending saved"))}>
              Save as a table…
            </Button>
          )}
        </div>
        <Totals {...spending} />
        {total.calls === 0 ? (
          <EmptyState title="No calls in this period" hint="Test or run an AI step, and what it cost appears here." />
        ) : (
          <>
            <DayChart title={measure === "calls" ? "Calls by day" : "Cost by day"} lines={byDay} measure={measure} />
            <div className="flex gap-4">
              {workflow === null && <Ranking title="By workflow" lines={byWorkflow} measure={measure} />}
              <Ranking title="By node" lines={byNode} measure={measure} />
              <Ranking title="By model" lines={byModel} measure={measure} />
            </div>
          </>
        )}
      </div>
    </div>
  );
}

function Totals({ total, savedUsd, thisMonthUsd }: Spending): ReactNode {
  const allowance = useCommand("get_settings").data?.allowanceUsd ?? null;
  return (
    <div className="grid grid-cols-4 gap-4">
      <Figure title="Spent" value={lineCost(total)}>
        {lineDetail(total)}
      </Figure>
      <Figure title="Saved by reuse" value={usd(savedUsd)}>
        Answers not paid for twice
      </Figure>
      <Figure title="Tokens" value={count(total.inputTokens + total.outputTokens)}>
        {count(total.inputTokens)} in, {count(total.outputTokens)} out
      </Figure>
      <Figure title="This month, all workflows" value={usd(thisMonthUsd)}>
        {allowance === null ? "No monthly allowance is set" : `of the ${usd(allowance)} allowance`}
        {allowance !== null && <Bar width={`${thisMonthUsd >= allowance ? 100 : (100 * thisMonthUsd) / allowance}%`} />}
      </Figure>
    </div>
  );
}

function Figure({ title, value, children }: { title: string; value: string; children: ReactNode }): ReactNode {
  return (
    <section aria-label={title} className={CARD}>
      <h2 className="text-muted">{title}</h2>
      <p className="text-xl font-semibold">{value}</p>
      <div className="text-xs text-muted">{children}</div>
    </section>
  );
}
