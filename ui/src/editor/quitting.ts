import { confirm } from "@/components/ConfirmDialog";
import { messageOf } from "@/lib/errors";
import { anyRunning } from "@/run/runs";
import { flush } from "@/workflow/sync";

const action = "Quit anyway";

/** Saves the last edits, and asks before a quit that would lose work or money. */
export async function mayQuit(): Promise<boolean> {
  try {
    await flush();
  } catch (error) {
    return confirm({ title: "Your last edits are not saved", body: messageOf(error), action });
  }
  if (!anyRunning()) return true;
  const body =
    "Its answers so far are kept, and it can be resumed. Calls already sent may be billed again; Stop lets them finish.";
  return confirm({ title: "A run is in progress", body, action });
}
