import { call } from "@/api/commands";
import { refetch } from "@/api/queries";
import type { TypedKey } from "@/api/types";
import { notify, withdraw } from "@/components/toasts";
import { currentId, currentWorkflow, edit } from "@/workflow/document";

const TITLE = "Keys are not saved in a workflow";
let told = "";

/** Says, once for each set of them, that keys in the open workflow were not saved, while they can still be rescued. */
export function tellOfTypedKeys(keys: TypedKey[]): void {
  const id = currentId();
  const signature = JSON.stringify([id, keys.map(({ place }) => place)]);
  if (signature === told) return;
  told = signature;
  withdraw(TITLE);
  if (keys.length === 0) return;
  const run = (): unknown => id === currentId() && moveTypedKeys();
  notify({
    tone: "warn",
    title: TITLE,
    lines: [...new Set(keys.map(({ place }) => `${place} holds one.`))],
    action: keys.some(({ hosts }) => hosts.length > 0) ? { label: "Move to the keychain", run } : undefined,
  });
}

/** One edit, in which named secrets take the place of the keys that are typed into web requests and scripts. */
export async function moveTypedKeys(): Promise<void> {
  const before = currentWorkflow();
  const mended = await call("move_typed_keys", { workflow: before });
  // The keychain may have waited to be unlocked, and an edit made meanwhile must not be lost.
  edit((workflow) => (workflow === before ? mended : workflow));
  await refetch("list_secrets");
}
