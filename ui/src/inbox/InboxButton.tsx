import { Inbox } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/Button";
import { count } from "@/lib/format";
import { sum } from "@/lib/numbers";
import { openInbox, useRequests } from "./requests";

export function InboxButton(): ReactNode {
  const waiting = sum(useRequests()?.map(({ open }) => open) ?? []);
  const label = waiting > 0 ? `Inbox · ${count(waiting)} waiting` : "Inbox";
  return (
    <Button variant="quiet" title={label} aria-label={label} onClick={() => openInbox()}>
      <Inbox />
      <span className="max-[1450px]:hidden">Inbox</span>
      {waiting > 0 && <Badge value={waiting} />}
    </Button>
  );
}

export function Badge({ value }: { value: number }): ReactNode {
  return (
    <span className="min-w-4.5 rounded-full bg-accent px-1.5 py-px text-center text-xs font-semibold text-on-accent">
      {value > 999 ? "999+" : value}
    </span>
  );
}
