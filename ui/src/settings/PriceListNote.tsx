import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { call } from "@/api/commands";
import { useCommand } from "@/api/queries";
import { Button } from "@/components/Button";
import { Message } from "@/components/Status";
import { dateTime } from "@/lib/format";
import { settingsChanged } from "./dialogs";

/** How old the published prices are. They are fetched only when the user asks. */
export function PriceListNote(): ReactNode {
  const refreshedAt = useCommand("price_list").data?.refreshedAt;
  const refresh = useMutation({ mutationFn: () => call("refresh_prices"), onSuccess: settingsChanged });
  return (
    <>
      <p className="text-xs text-muted">
        Dollars per million tokens, in and out, as published{" "}
        {refreshedAt ? `on ${dateTime(refreshedAt)}` : "at this release"}.{" "}
        <Button variant="link" className="underline" disabled={refresh.isPending} onClick={() => refresh.mutate()}>
          {refresh.isPending ? "Refreshing…" : "Refresh prices"}
        </Button>
      </p>
      {refresh.error && <Message tone="bad">{refresh.error.message}</Message>}
    </>
  );
}
