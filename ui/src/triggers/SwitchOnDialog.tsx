import { type ReactNode, useState } from "react";
import { refetch, useCommand } from "@/api/queries";
import type { NodeId, TriggerStatus, Workflow } from "@/api/types";
import { Button } from "@/components/Button";
import { Dialog, DialogActions } from "@/components/Dialog";
import { Field } from "@/components/Field";
import { Form } from "@/components/Form";
import { Checkbox, NumberInput } from "@/components/inputs";
import { Message } from "@/components/Status";
import { messageOf } from "@/lib/errors";
import { plural } from "@/lib/format";
import { quoteLine } from "@/run/wording";
import { LimitInput, toLimit, toLimitDraft } from "@/settings/LimitInput";
import { useAnalysis } from "@/workflow/analysis";
import { edit, nodeTitle } from "@/workflow/document";
import { configure } from "@/workflow/nodes";
import { flush } from "@/workflow/sync";
import { closeTriggerDialog, switchOn } from "./actions";

async function runOnAll(nodes: NodeId[]): Promise<void> {
  edit((workflow) => nodes.reduce((edited: Workflow, node) => configure(edited, node, "runOn", "all"), workflow));
  await flush();
  await refetch("check_trigger");
}

export function SwitchOnDialog({ status }: { status: TriggerStatus }): ReactNode {
  const { workflow: id, isOn, when, queued, address } = status;
  const [cap, setCap] = useState(toLimitDraft(status.capUsd));
  const [port, setPort] = useState(address === null ? null : Number(new URL(address).port));
  const [discard, setDiscard] = useState(false);
  const [failure, setFailure] = useState<string | null>(null);
  const quote = useAnalysis((state) => state.preview?.quote);
  const { data: problems, error, isFetching } = useCommand("check_trigger", { id, hasCap: !cap.none });
  const unsettled = problems?.flatMap(({ node, setting }) => (node && setting === "runOn" ? [node] : [])) ?? [];
  const submit = (): Promise<void> =>
    switchOn(id, { capUsd: toLimit(cap), port, discard }).catch((reason) => setFailure(messageOf(reason)));

  return (
    <Dialog title={isOn ? "Run the workflow as it is now" : "Switch this workflow on"} onClose={closeTriggerDialog}>
      <Form onSubmit={submit}>
        <p className="col-span-full text-muted">
          {isOn ? "It will go on starting itself" : `It will start itself ${when}`}, with nobody watching, for as long
          as Rowmill is running. Later edits take effect only when you say so.
        </p>
        <Field
          label="Cap on each run"
          hint={`A run pauses at its cap.${quote ? ` A run right now: ${quoteLine(quote)}.` : ""}`}
        >
          <LimitInput noun="cap" value={cap} onChange={setCap} />
        </Field>
        {address && (
          <Field half label="Port">
            <NumberInput label="Port" required step={1} min={1} max={65535} value={port} onChange={setPort} />
          </Field>
        )}
        {queued > 0 && (
          <Field label={`${plural(queued, "run")} in the queue`} hint="Otherwise they start at once, one by one.">
            <Checkbox label="Discard what is queued" value={discard} onChange={setDiscard} />
          </Field>
        )}
        {problems?.map(({ node, message }) => (
          <Message key={`${node} ${message}`} tone="warn">
            {node ? `${nodeTitle(node)}: ${message}` : message}
          </Message>
        ))}
        {(error || failure) && <Message tone="bad">{error?.message ?? failure}</Message>}
        <DialogActions>
          {unsettled.length > 0 && <Button onClick={() => runOnAll(unsettled)}>Run on all rows</Button>}
          <Button onClick={closeTriggerDialog}>Cancel</Button>
          <Button type="submit" variant="primary" disabled={isFetching || problems?.length !== 0}>
            {isOn ? "Apply" : "Switch on"}
          </Button>
        </DialogActions>
      </Form>
    </Dialog>
  );
}
