import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { PiggyBank, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { call } from "@/api/commands";
import type { Economies, EconomyRequest, Node } from "@/api/types";
import { Button, ButtonNote, IconButton } from "@/components/Button";
import { Dialog, DialogActions } from "@/components/Dialog";
import { Field } from "@/components/Field";
import { Message, Status } from "@/components/Status";
import { cost, count, plural, usdRange } from "@/lib/format";
import { tryEconomies, useIsRunning, useNodeProgress } from "@/run/runs";
import { StopButton } from "@/run/StopButton";
import { progressLook, RUN_STATUS } from "@/run/wording";
import { ModelPicker } from "@/settings/ModelPicker";
import { currentId } from "@/workflow/document";
import { flush } from "@/workflow/sync";
import { Offer } from "./Offer";

/** Prices a trial of the economies that suit a node, runs it if asked, and offers what it found. */
export function MakeCheaper({ node }: { node: Node }): ReactNode {
  const [isOpen, setIsOpen] = useState(false);
  const isRunning = useIsRunning();
  return (
    <>
      <Button disabled={isRunning} onClick={() => setIsOpen(true)}>
        <PiggyBank />
        Make it cheaper
      </Button>
      {isOpen && (
        <Dialog wide title="Make it cheaper" onClose={() => setIsOpen(false)}>
          <Steps node={node} onClose={() => setIsOpen(false)} />
        </Dialog>
      )}
    </>
  );
}

type Props = { node: Node; onClose: () => void };

function Steps({ node, onClose }: Props): ReactNode {
  const [cheaperModel, setCheaperModel] = useState<string | null>(null);
  const request: EconomyRequest = { node: node.id, cheaperModel };
  const quote = useQuery({
    queryKey: ["quote_economies", request],
    queryFn: () => flush().then(() => call("quote_economies", { id: currentId(), request })),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const trial = useMutation({ mutationFn: () => tryEconomies(request) });
  const progress = useNodeProgress(node.id);
  if (trial.data) return <Findings node={node} found={trial.data} onClose={onClose} />;

  const { data, isFetching } = quote;
  const error = trial.error ?? quote.error;
  return (
    <div className="flex flex-col gap-4">
      {data && (
        <p>
          Tries each way of paying less on {count(data.sampleRows)} of your {plural(data.tableRows, "row")}, and
          compares the answers with this node's own. Those are kept for the next run. Nothing changes until you choose.
        </p>
      )}
      {!(data || error) && <p className="text-muted">Working out what the trial costs…</p>}
      {(data?.hasCascade || cheaperModel) && (
        <Field label="Also try a cheaper model" hint="It would answer the rows that it is sure of.">
          <div className="flex items-center gap-1">
            <ModelPicker
              label="Also try a cheaper model"
              prompt="None"
              value={cheaperModel}
              onChange={setCheaperModel}
            />
            {cheaperModel && <IconButton icon={X} label="Try no cheaper model" onClick={() => setCheaperModel(null)} />}
          </div>
        </Field>
      )}
      {error && <Message tone="bad">{error.message}</Message>}
      <DialogActions>
        {trial.isPending ? (
          <>
            <Status {...(typeof progress === "object" ? progressLook(progress) : RUN_STATUS.running)} />
            <StopButton />
          </>
        ) : (
          <>
            <Button onClick={onClose}>Cancel</Button>
            <Button variant="primary" disabled={!data || isFetching || quote.isError} onClick={() => trial.mutate()}>
              Run the trial
              {data && <ButtonNote> · {data.estimate.calls > 0 ? usdRange(data.estimate) : "no new calls"}</ButtonNote>}
            </Button>
          </>
        )}
      </DialogActions>
    </div>
  );
}

function Findings({ node, found: { offers, report }, onClose }: Props & { found: Economies }): ReactNode {
  const trouble = report.message ?? (report.status === "stopped" && "The trial was stopped before its end.");
  const failures = report.status === "incomplete" && report.nodes[node.id]?.notes.join(" ");
  return (
    <div className="flex flex-col gap-3">
      {(trouble || failures) && <Message tone="warn">{trouble || failures}</Message>}
      <ul aria-label="Ways to pay less" className="divide-y rounded-md border empty:hidden">
        {offers.map((offer) => (
          <Offer key={offer.title} node={node} offer={offer} />
        ))}
      </ul>
      <p className="text-muted">
        Agreement is with this node's own answers, and is not truth. You can use several together. This trial:{" "}
        {plural(report.calls, "call")}, {cost(report.costUsd)}.
      </p>
      <DialogActions>
        <Button autoFocus onClick={onClose}>
          Done
        </Button>
      </DialogActions>
    </div>
  );
}
