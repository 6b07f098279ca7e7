import { Copy } from "lucide-react";
import type { ReactNode } from "react";
import { call } from "@/api/commands";
import { Button, IconButton } from "@/components/Button";
import { confirm } from "@/components/ConfirmDialog";
import { Dialog, DialogActions } from "@/components/Dialog";
import { Field, FORM_GRID } from "@/components/Field";
import { notify } from "@/components/toasts";
import { currentId } from "@/workflow/document";
import { closeTriggerDialog, showWebhook } from "./actions";

async function replaceToken(): Promise<void> {
  const body = "Programs that send the present one are refused from then on.";
  if (await confirm({ title: "Replace the token?", body, action: "Replace" }))
    showWebhook(await call("replace_token", { id: currentId() }));
}

/** `token` is known only just after it was made. */
export function WebhookDialog({ address, token }: { address: string; token: string | null }): ReactNode {
  const example = `curl ${address} -H "Authorization: Bearer ${token ?? "TOKEN"}" --json '{"text": "Hello"}'`;
  return (
    <Dialog wide title="Post to this workflow" onClose={closeTriggerDialog}>
      <div className={FORM_GRID}>
        <Copyable label="Address" text={address} hint="Only programs on this computer can reach it, and no web page." />
        {token ? (
          <Copyable
            label="Token"
            text={token}
            hint="Copy it now. Rowmill does not keep it, and cannot show it again."
          />
        ) : (
          <Field label="Token" hint="It was shown once, when it was made. If it is lost, replace it.">
            <Button className="self-start" onClick={replaceToken}>
              Replace the token…
            </Button>
          </Field>
        )}
        <Copyable label="Example" text={example} hint="An object is one row, and a list of objects is a row each." />
        <DialogActions>
          <Button variant="primary" onClick={closeTriggerDialog}>
            Done
          </Button>
        </DialogActions>
      </div>
    </Dialog>
  );
}

function Copyable({ label, text, hint }: { label: string; text: string; hint: string }): ReactNode {
  const copy = (): Promise<void> =>
    navigator.clipboard.writeText(text).then(() => notify({ tone: "good", title: `${label} copied` }));
  return (
    <Field label={label} hint={hint}>
      <div className="flex items-start gap-1">
        <output aria-label={label} className="passage min-w-0 flex-1 bg-sunken font-mono text-xs">
          {text}
        </output>
        <IconButton icon={Copy} label={`Copy the ${label.toLowerCase()}`} onClick={copy} />
      </div>
    </Field>
  );
}
