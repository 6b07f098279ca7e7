import { call } from "@/api/commands";
import { refetch } from "@/api/queries";
import type { TypedKey } from "@/api/types";
import { notify, withdraw } from "@/components/toasts";
import { currentWorkflow, edit } from "@/workflow/document";

const TITLE = "A typed key is not saved";
let offered = "";

/** Offers, once for each set of them, to rescue the keys in the open workflow that a named secret can stand for. */
export function offerToMove(keys: TypedKey[]): void {
  const places = [...new Set(keys.filter(({ hosts }) => hosts.length > 0).map(({ place }) => place))];
  if (places.join() === offered) return;
  offered = places.join();
  withdraw(TITLE);
  if (places.length > 0)
    notify({
      tone: "warn",
      title: TITLE,
      lines: places,
      action: { label: "Move to the keychain", run: moveTypedKeys },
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
