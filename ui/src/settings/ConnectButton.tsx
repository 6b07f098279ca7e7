import { Plug } from "lucide-react";
import type { ReactNode } from "react";
import { useCommand } from "@/api/queries";
import type { NodeId } from "@/api/types";
import { Button } from "@/components/Button";
import { useProblems } from "@/workflow/analysis";
import { editProvider } from "./dialogs";

/** Whether a node needs a model and there is no provider to give one. */
export function useLacksProvider(node?: NodeId): boolean {
  const unserved = useProblems((problem) => problem.setting === "modelId" && (!node || problem.node === node));
  return useCommand("list_providers").data?.length === 0 && unserved.length > 0;
}

export function ConnectButton(): ReactNode {
  return (
    <Button variant="primary" onClick={() => editProvider(null)}>
      <Plug />
      Connect a provider
    </Button>
  );
}
