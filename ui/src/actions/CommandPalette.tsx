import { useQuery } from "@tanstack/react-query";
import { Dialog as Radix } from "radix-ui";
import type { ReactNode } from "react";
import { query } from "@/api/queries";
import { type Item, SearchList } from "@/components/SearchList";
import { openWorkflow, useScreen } from "@/editor/navigation";
import { openNode } from "@/editor/view";
import { currentId, currentWorkflow, kindOf } from "@/workflow/document";
import { titleOf } from "@/workflow/nodes";
import { MENUS } from "./catalogue";
import { itemsOf } from "./handlers";

/** Finds an action, a node of the open workflow, or another workflow, by name. */
export function CommandPalette({ onClose }: { onClose: () => void }): ReactNode {
  const editing = useScreen() === "editor";
  const actions = Object.entries(MENUS).flatMap(([group, ids]) =>
    itemsOf(ids.flat().filter((id) => id !== "commands")).map(
      ({ label, note, pick }): Item => ({ key: label, label, note, group, pick }),
    ),
  );
  const nodes = (editing ? currentWorkflow().nodes : []).map(
    (node): Item => ({
      key: `node ${node.id}`,
      label: titleOf(node),
      note: kindOf(node)?.title,
      group: "Open a node",
      pick: () => openNode(node.id),
    }),
  );
  const workflows = (useQuery({ ...query("list_workflows"), staleTime: 0 }).data ?? [])
    .filter(({ id }) => !editing || id !== currentId())
    .map(
      ({ id, name }): Item => ({ key: `${id}`, label: name, group: "Open a workflow", pick: () => openWorkflow(id) }),
    );
  // The palette holds the focus until it has gone, and an action may want to place it.
  const items = [...actions, ...nodes, ...workflows].map((item) => ({ ...item, pick: () => setTimeout(item.pick) }));

  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Content
          aria-describedby={undefined}
          className="floating fixed top-20 left-1/2 flex w-130 -translate-x-1/2 flex-col"
        >
          <Radix.Title className="sr-only">Command palette</Radix.Title>
          <SearchList label="Search actions, nodes and workflows" items={items} onPicked={onClose} />
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
