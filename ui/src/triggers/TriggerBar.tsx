import type { ReactNode } from "react";
import { useCommand } from "@/api/queries";
import type { TriggerStatus } from "@/api/types";
import { Button } from "@/components/Button";
import { Message, Status } from "@/components/Status";
import { count, dateTime, facts, usd } from "@/lib/format";
import { useWorkflowId } from "@/workflow/document";
import { askToSwitchOn, showWebhook, switchOff, useTriggerDialog } from "./actions";
import { SwitchOnDialog } from "./SwitchOnDialog";
import { WebhookDialog } from "./WebhookDialog";
import { triggerLook } from "./wording";

function terms({ when, isOn, nextAt, capUsd, queued }: TriggerStatus): string {
  const waiting = queued > 0 && `${count(queued)} queued`;
  if (!isOn) return facts(`Once switched on, it starts ${when}`, waiting);
  const cap = capUsd === null ? "no cap" : `at most ${usd(capUsd)} a run`;
  return facts(`Starts ${when}`, nextAt && `next ${dateTime(nextAt)}`, cap, waiting);
}

/** Says whether the open workflow starts itself, where it has a trigger or is switched on. */
export function TriggerBar(): ReactNode {
  const id = useWorkflowId();
  const status = useCommand("trigger_status", { id }).data;
  const shown = useTriggerDialog();
  if (!status) return null;
  const { isOn, isBehind, address, trouble } = status;
  return (
    <section aria-label="Trigger" className="shrink-0 border-b bg-sunken px-4 py-1.5">
      <div className="flex items-center gap-3">
        <strong className="font-semibold">
          <Status {...triggerLook(status)} />
        </strong>
        <span className="min-w-0 flex-1 truncate">{terms(status)}</span>
        {isBehind && <span className="text-warn">It runs without your latest edits.</span>}
        {isOn && (
          <Button variant={isBehind ? "warning" : "plain"} onClick={askToSwitchOn}>
            {isBehind ? "Use the edits…" : "Change cap…"}
          </Button>
        )}
        {address && <Button onClick={() => showWebhook(null)}>Address…</Button>}
        <Button onClick={isOn ? () => switchOff(id) : askToSwitchOn}>{isOn ? "Switch off" : "Switch on…"}</Button>
      </div>
      {trouble && <Message tone="warn">{trouble}</Message>}
      {shown?.dialog === "switchOn" && <SwitchOnDialog status={status} />}
      {shown?.dialog === "webhook" && address && <WebhookDialog address={address} token={shown.token} />}
    </section>
  );
}
