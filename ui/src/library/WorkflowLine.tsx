import { Copy, Ellipsis, Eraser, History, Pencil, Share, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useCommand } from "@/api/queries";
import type { Position, WorkflowEntry } from "@/api/types";
import { IconButton } from "@/components/Button";
import { TextInput } from "@/components/inputs";
import { Menu, MenuAt, type MenuItem } from "@/components/Menu";
import { Status } from "@/components/Status";
import { openWorkflow } from "@/editor/navigation";
import { cost, dateTime, facts, plural } from "@/lib/format";
import { rowsOf, runLook } from "@/run/wording";
import { openExport } from "@/sharing/dialogs";
import { triggerLook } from "@/triggers/wording";
import { openVersions } from "@/versions/dialog";
import { duplicate, erase, nameOf, remove, rename } from "./actions";

export function WorkflowLine({ entry }: { entry: WorkflowEntry }): ReactNode {
  const { id, nodes, updatedAt, lastRun } = entry;
  const trigger = useCommand("trigger_status", { id }).data;
  const [renaming, setRenaming] = useState(false);
  const [menuAt, setMenuAt] = useState<Position | null>(null);
  const label = `Actions for ${nameOf(entry)}`;
  const groups: MenuItem[][] = [
    [
      // The menu holds the focus until it has gone.
      { label: "Rename", icon: Pencil, note: "F2", pick: () => setTimeout(() => setRenaming(true)) },
      { label: "Duplicate", icon: Copy, pick: () => duplicate(entry) },
      { label: "Versions…", icon: History, pick: () => openWorkflow(id).then(openVersions) },
      { label: "Export…", icon: Share, pick: () => openExport(id) },
    ],
    [
      { label: "Delete", icon: Trash2, note: "Del", pick: () => remove(entry) },
      { label: "Erase with its runs…", icon: Eraser, pick: () => erase(entry) },
    ],
  ];
  if (renaming) return <Renaming entry={entry} onDone={() => setRenaming(false)} />;
  return (
    <li className="flex items-center pr-2 hover:bg-sunken">
      <button
        type="button"
        className="flex h-15 min-w-0 flex-1 items-center gap-4 rounded-xl px-4 text-left -outline-offset-2"
        onClick={() => openWorkflow(id)}
        onContextMenu={(event) => setMenuAt({ x: event.clientX, y: event.clientY })}
        onKeyDown={({ key }) => (key === "F2" ? setRenaming(true) : key === "Delete" && remove(entry))}
      >
        <span className="min-w-0 flex-1">
          <span className="block truncate font-semibold">{nameOf(entry)}</span>
          <span className="block truncate text-muted">
            {facts(plural(nodes, "node"), `edited ${dateTime(updatedAt)}`, entry.description)}
          </span>
        </span>
        {trigger && (
          <span title={trigger.trouble ?? `Starts ${trigger.when}`}>
            <Status {...triggerLook(trigger)} />
          </span>
        )}
        <span className="min-w-28 shrink-0 text-right text-muted">
          {lastRun ? <Status {...runLook(lastRun)} /> : "Not run yet"}
          {lastRun && <span className="block">{facts(plural(rowsOf(lastRun), "row"), cost(lastRun.costUsd))}</span>}
        </span>
      </button>
      <Menu label={label} groups={groups}>
        <IconButton icon={Ellipsis} label={label} />
      </Menu>
      {menuAt && <MenuAt at={menuAt} label={label} groups={groups} onClose={() => setMenuAt(null)} />}
    </li>
  );
}

function Renaming({ entry, onDone }: { entry: WorkflowEntry; onDone: () => void }): ReactNode {
  const [name, setName] = useState(entry.name);
  const finish = (): Promise<void> => rename(entry, name.trim()).finally(onDone);
  return (
    <li className="flex h-15 items-center px-3">
      <TextInput
        autoFocus
        label="New name"
        className="control font-semibold"
        value={name}
        onChange={setName}
        onFocus={(event) => event.target.select()}
        onBlur={finish}
        onKeyDown={({ key, currentTarget }) => (key === "Escape" ? onDone() : key === "Enter" && currentTarget.blur())}
      />
    </li>
  );
}
