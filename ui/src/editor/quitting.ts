import { call } from "@/api/commands";
import { confirm } from "@/components/ConfirmDialog";
import { messageOf } from "@/lib/errors";
import { plural } from "@/lib/format";
import { anyRunning } from "@/run/runs";
import { flush } from "@/workflow/sync";

const action = "Quit anyway";

/** A library that cannot be read must not keep the user from quitting. */
function triggersHere(): Promise<number> {
  return call("triggers_here").catch(() => 0);
}

/** While triggers are on, closing the window leaves Rowmill in the tray, where there is one. */
export async function mayClose(): Promise<boolean> {
  const goToTray = (): Promise<boolean> => call("go_to_tray");
  const isInTray = (await triggersHere()) > 0 && (await flush().then(goToTray, () => false));
  return !isInTray && mayQuit();
}

/** As `losesNoWork`, and says first what the triggers will miss. */
export async function mayQuit(): Promise<boolean> {
  const on = await triggersHere();
  const body =
    "Triggers fire only while Rowmill, or rowmill serve, is running. A missed time runs once at the next launch, as do new files. Posts are refused until then.";
  return (on === 0 || (await confirm({ title: `${plural(on, "trigger")} will stop`, body, action }))) && losesNoWork();
}

/** Saves the last edits, and asks before a quit that would lose work or money. */
export async function losesNoWork(): Promise<boolean> {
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
