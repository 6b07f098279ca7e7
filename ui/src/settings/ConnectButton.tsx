import { Plug } from "lucide-react";
import type { ReactNode } from "react";
import { useCommand } from "@/api/queries";
import { Button } from "@/components/Button";
import { editProvider } from "./dialogs";

export function useLacksProvider(): boolean {
  return useCommand("list_providers").data?.length === 0;
}

export function ConnectButton(): ReactNode {
  return (
    <Button variant="primary" onClick={() => editProvider(null)}>
      <Plug />
      Connect a provider
    </Button>
  );
}
