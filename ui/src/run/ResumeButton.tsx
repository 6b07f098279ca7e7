import { Play } from "lucide-react";
import { type ReactNode, useState } from "react";
import { call } from "@/api/commands";
import { useCommand } from "@/api/queries";
import type { RunReport } from "@/api/types";
import { Button } from "@/components/Button";
import { Dialog, DialogActions } from "@/components/Dialog";
import { Field } from "@/components/Field";
import { Form } from "@/components/Form";
import { Message } from "@/components/Status";
import { LimitInput, toLimit, toLimitDraft } from "@/settings/LimitInput";
import { useAnalysis } from "@/workflow/analysis";
import { announce } from "./announce";
import { ResendField } from "./ResendField";
import { resumeRun } from "./runs";
import { quoteLine, receipt } from "./wording";

/** The open workflow's last run, if it can be continued and nothing was edited since. */
export function useResumable(): RunReport | null {
  return useAnalysis(({ preview }) => (preview?.canResume ? preview.lastRun : null));
}

export function isUnfinished({ status, nodes }: RunReport): boolean {
  // A run is incomplete too when Run on left rows out, and continuing it would leave them out again.
  if (status === "incomplete") return Object.values(nodes).some(({ failed }) => failed > 0);
  return status !== "done" && status !== "running";
}

/** Continues a run of the open workflow, once the user has seen its price and its cap. */
export function ResumeButton({ report, primary }: { report: RunReport; primary?: boolean }): ReactNode {
  const [open, setOpen] = useState(false);

  const action = report.status === "incomplete" ? "Retry failed" : "Resume";
  return (
    <>
      <Button variant={primary ? "primary" : "plain"} onClick={() => setOpen(true)}>
        {primary && <Play className="size-3 fill-current" />}
        {action}…
      </Button>
      {open && <ResumeDialog action={action} report={report} onClose={() => setOpen(false)} />}
    </>
  );
}

type Props = { action: string; report: RunReport; onClose: () => void };

function ResumeDialog({ action, report, onClose }: Props): ReactNode {
  const [cap, setCap] = useState(toLimitDraft(report.capUsd));
  const { data: quote, error, isFetching } = useCommand("quote_resume", { run: report.run });
  const [resend, setResend] = useState(false);
  const resume = async (): Promise<void> => {
    onClose();
    if (resend) await call("allow_resend", { run: report.run });
    announce(await resumeRun(report.run, toLimit(cap)));
  };
  return (
    <Dialog title="Continue this run" onClose={onClose}>
      <Form onSubmit={resume}>
        {report.message && <Message tone="warn">{report.message}</Message>}
        <Field label="So far">{receipt(report)}</Field>
        <Field label="To finish">
          {error ? <Message tone="bad">{error.message}</Message> : quote && !isFetching ? quoteLine(quote) : "Pricing…"}
        </Field>
        <Field
          label="Cap for the whole run"
          hint="It counts what is spent already. No answer received is paid for again."
        >
          <LimitInput noun="cap" value={cap} onChange={setCap} />
        </Field>
        <ResendField run={report.run} value={resend} onChange={setResend} />
        <DialogActions>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" disabled={!quote || isFetching}>
            {action}
          </Button>
        </DialogActions>
      </Form>
    </Dialog>
  );
}
