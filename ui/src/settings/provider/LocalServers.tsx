import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { query, useCommand } from "@/api/queries";
import type { Provider } from "@/api/types";
import { Button } from "@/components/Button";

/** Model servers that are running on this computer now, and are not connected yet. */
export function LocalServers({ onPick }: { onPick: (provider: Provider) => void }): ReactNode {
  const found = useQuery({ ...query("find_local_servers"), gcTime: 0 }).data ?? [];
  const connected = useCommand("list_providers").data ?? [];
  return found
    .filter((server) => !connected.some(({ baseUrl }) => baseUrl === server.baseUrl))
    .map((server) => (
      <div
        key={server.name}
        className="col-span-full flex items-center gap-3 rounded-lg bg-accent-soft py-1.5 pr-1.5 pl-3"
      >
        <p className="min-w-0 flex-1 truncate">
          <strong className="font-semibold">{server.name}</strong> is running on this computer, with {server.model}.
        </p>
        <Button onClick={() => onPick(server)}>Use {server.name}</Button>
      </div>
    ));
}
