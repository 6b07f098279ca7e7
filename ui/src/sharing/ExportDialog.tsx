import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { KeyRound } from "lucide-react";
import { type ReactNode, useState } from "react";
import { call } from "@/api/commands";
import { query, refetch } from "@/api/queries";
import type { Export, Extra, WorkflowId } from "@/api/types";
import { Button } from "@/components/Button";
import { Dialog } from "@/components/Dialog";
import { Checkbox } from "@/components/inputs";
import { Message } from "@/components/Status";
import { notifySaved } from "@/components/toasts";
import { useScreen } from "@/editor/navigation";
import { plural } from "@/lib/format";
import { useWorkflow, useWorkflowId } from "@/workflow/document";
import { flush } from "@/workflow/sync";
import { FileText, Footer, Section } from "./parts";
import { moveTypedKeys } from "./typedKeys";

const EXTRAS: Record<Extra, { label: string; without: string }> = {
  typedRows: { label: "Typed tables", without: "Without them, whoever gets the file must fill them in." },
  sampleRows: { label: "Sample rows", without: "They serve only for tests." },
  labels: { label: "Labels", without: "Without your corrections, those rows keep the model's answers." },
  score: {
    label: "Score, with its labelled rows",
    without: "With them, a colleague can check the workflow on their own model.",
  },
  longCodes: { label: "Long codes", without: "These may be keys. Include them if they are only ids." },
};

export function ExportDialog({ id, onClose }: { id: WorkflowId; onClose: () => void }): ReactNode {
  const [extras, setExtras] = useState<Extra[]>([]);
  const plan = useQuery({ ...query("plan_export", { id, extras }), placeholderData: keepPreviousData, gcTime: 0 });
  const saving = useMutation({
    mutationFn: () => call("export_workflow", { id, extras }),
    onSuccess: (path) => {
      notifySaved("Workflow exported")(path);
      if (path !== null) onClose();
    },
  });
  const isOpen = [useScreen() === "editor", useWorkflowId() === id].every(Boolean);
  const error = plan.error ?? saving.error;
  return (
    <Dialog wide title={plan.data ? `Export “${plan.data.name}”` : "Export"} onClose={onClose}>
      <p className="pb-3 text-muted">One file, for someone to import or to run from the command line.</p>
      {plan.data && (
        <>
          <Contents plan={plan.data} />
          <Section title="Your data">
            <p>
              {plan.data.extras.length > 0 ? "None, unless you tick it here." : "None."} Your files, answers and runs
              stay on this computer.
            </p>
            {plan.data.extras.map(({ extra, detail }) => (
              <div key={extra}>
                <Checkbox
                  label={EXTRAS[extra].label}
                  value={extras.includes(extra)}
                  onChange={(on) => setExtras(on ? [...extras, extra] : extras.filter((other) => other !== extra))}
                />
                <p className="pl-5 text-xs text-muted">
                  {detail}. {EXTRAS[extra].without}
                </p>
              </div>
            ))}
          </Section>
          <Keys plan={plan.data}>{isOpen && <MoveKeys />}</Keys>
          <FileText text={plan.data.text} />
        </>
      )}
      <Footer error={error}>
        <Button onClick={onClose}>Cancel</Button>
        <Button autoFocus variant="primary" onClick={() => plan.data && !saving.isPending && saving.mutate()}>
          Save file…
        </Button>
      </Footer>
    </Dialog>
  );
}

function Contents({ plan }: { plan: Export }): ReactNode {
  const named = Object.entries({ Files: plan.files, Models: plan.models, Secrets: plan.secrets }).filter(
    ([, names]) => names.length > 0,
  );
  return (
    <>
      <Section title="In the file">
        <p>{plural(plan.nodes, "node")}, with every prompt, setting, variable and note as you wrote it.</p>
        {plan.parts.length > 0 && <p>{plan.parts.join(" · ")}</p>}
        {plan.missing.length > 0 && (
          <Message tone="warn">It uses {plan.missing.join(", ")}, which could not be found to go with it.</Message>
        )}
      </Section>
      {named.length > 0 && (
        <Section title="By name only">
          <dl className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-3 gap-y-0.5">
            {named.map(([sort, names]) => (
              <div key={sort} className="contents">
                <dt className="text-muted">{sort}</dt>
                <dd>{names.join(", ")}</dd>
              </div>
            ))}
          </dl>
        </Section>
      )}
    </>
  );
}

function Keys({ plan, children }: { plan: Export; children: ReactNode }): ReactNode {
  return (
    <Section title="Keys">
      <p>None. Nor does it hold your providers' addresses, your folders, or anything that you have allowed.</p>
      {plan.keys.map((place) => (
        <Message key={place} tone="warn">
          {place} held a key, which is left out.
        </Message>
      ))}
      {plan.ungranted.map((title) => (
        <Message key={title} tone="warn">
          The grants of “{title}” are left out. Whoever imports it ticks their own.
        </Message>
      ))}
      {plan.unreadKeys > 0 && (
        <Message tone="warn">
          The keychain could not be read, so {plural(plan.unreadKeys, "key")} of yours could not be looked for.
        </Message>
      )}
      {children}
    </Section>
  );
}

/** Only the editor still has the keys themselves, since they are never saved. */
function MoveKeys(): ReactNode {
  const workflow = useWorkflow();
  // The workflow is no part of the query's key, where a cache would hold on to it.
  const typed = useQuery({ queryKey: ["typed_keys"], queryFn: () => call("typed_keys", { workflow }), gcTime: 0 });
  const moving = useMutation({
    mutationFn: () => moveTypedKeys().then(flush),
    onSuccess: () => refetch("plan_export", "typed_keys"),
  });
  const hosts = [...new Set(typed.data?.flatMap((key) => key.hosts))];
  return (
    <>
      {hosts.length > 0 && (
        <div className="flex items-center gap-3">
          <Button disabled={moving.isPending} onClick={() => moving.mutate()}>
            <KeyRound />
            Move to the keychain
          </Button>
          <span className="text-xs text-muted">As a named secret, which goes only to {hosts.join(", ")}.</span>
        </div>
      )}
      {moving.error && <Message tone="bad">{moving.error.message}</Message>}
    </>
  );
}
