import { ArrowLeft } from "lucide-react";
import type { ReactNode } from "react";
import { useActions } from "@/actions/handlers";
import type { InboxEntry } from "@/api/types";
import { Spacer, TopBar } from "@/components/Bars";
import { Button } from "@/components/Button";
import { EmptyState } from "@/components/EmptyState";
import { openLibrary } from "@/editor/navigation";
import { dateTime } from "@/lib/format";
import { isWithin, useShortcuts } from "@/lib/shortcuts";
import { SettingsButton } from "@/settings/SettingsButton";
import { Badge } from "./InboxButton";
import { RequestPane } from "./RequestPane";
import { closeInbox, useInboxPlace, useRequests } from "./requests";

/** All that waits for a person: rows to approve, and agents' questions. */
export function Inbox(): ReactNode {
  const entries = useRequests();
  const { cameFrom, run, request } = useInboxPlace();
  const shown = entries?.find(({ id }) => id === request) ?? entries?.find((one) => one.run === run) ?? entries?.[0];
  useActions({ library: openLibrary });
  useShortcuts({ Escape: closeInbox }, ({ target }) => !isWithin(target, "textarea"));
  return (
    <div className="flex h-full flex-col">
      <TopBar>
        <Button variant="link" onClick={closeInbox}>
          <ArrowLeft />
          {cameFrom === "editor" ? "Back to the workflow" : "Library"}
        </Button>
        <span className="text-muted">/</span>
        <h1 className="font-semibold">Inbox</h1>
        <Spacer />
        <SettingsButton />
      </TopBar>
      {shown && (
        <div className="grid min-h-0 flex-1 grid-cols-[clamp(12rem,17vw,18rem)_minmax(0,1fr)] grid-rows-1 divide-x">
          <ul aria-label="Requests" className="overflow-y-auto">
            {entries?.map((entry) => (
              <li key={entry.id}>
                <RequestLine entry={entry} current={entry === shown} />
              </li>
            ))}
          </ul>
          <RequestPane key={shown.id} entry={shown} />
        </div>
      )}
      {entries?.length === 0 && (
        <EmptyState
          title="Nothing is waiting for you"
          hint="Rows come here from a “Wait for approval” node, and so do the questions that agents ask."
        />
      )}
    </div>
  );
}

function RequestLine({ entry, current }: { entry: InboxEntry; current: boolean }): ReactNode {
  return (
    <button
      type="button"
      aria-current={current}
      className="grid w-full grid-cols-[minmax(0,1fr)_auto] items-center gap-x-3 border-b px-4 py-2.5 text-left -outline-offset-2 hover:bg-sunken aria-[current=true]:bg-selected"
      onClick={() => useInboxPlace.setState({ request: entry.id })}
    >
      <span className="truncate font-medium">{entry.name}</span>
      {entry.open > 0 ? <Badge value={entry.open} /> : <span />}
      <span className="col-span-2 truncate text-muted">{entry.title}</span>
      <span className="col-span-2 truncate text-xs text-muted">{dateTime(entry.askedAt)}</span>
    </button>
  );
}
