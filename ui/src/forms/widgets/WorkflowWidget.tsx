import type { ReactNode } from "react";
import { useCommand } from "@/api/queries";
import { plural } from "@/lib/format";
import { useWorkflowId } from "@/workflow/document";
import type { WidgetProps } from "../settings";
import { LibraryName } from "./LibraryName";

export function WorkflowWidget(props: WidgetProps): ReactNode {
  const own = useWorkflowId();
  const known = (useCommand("list_workflows").data ?? [])
    .filter(({ id }) => id !== own)
    .map(({ id, name, nodes }) => ({ key: String(id), label: name, note: plural(nodes, "node") }));
  return <LibraryName of={props} searchLabel="Search workflows" known={known} />;
}
