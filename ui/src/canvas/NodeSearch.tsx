import { Popover } from "radix-ui";
import type { ReactNode } from "react";
import type { Category, KindInfo, Position } from "@/api/types";
import { PopoverPanel } from "@/components/Popover";
import { type Item, SearchList } from "@/components/SearchList";
import { CategoryIcon } from "@/workflow/CategoryIcon";
import { useKinds } from "@/workflow/document";
import type { NodeDraft } from "@/workflow/nodes";
import type { LooseEnd } from "./actions";

const GROUPS: Record<Category, string> = {
  input: "Bring rows in",
  ai: "AI",
  table: "Shape the table",
  flow: "Branch and combine",
  tool: "Web and code",
  output: "Send rows out",
  trigger: "Start",
};

type Props = {
  anchor: Position;
  loose: LooseEnd | null;
  /** Leaves out the kinds that cannot take the loose wire, which otherwise only come last. */
  mustFit: boolean;
  onPick: (draft: NodeDraft) => void;
  onClose: () => void;
  onEscape: () => void;
};

export function NodeSearch({ anchor, loose, mustFit, onPick, onClose, onEscape }: Props): ReactNode {
  const order = Object.keys(GROUPS);
  const fits = (kind: KindInfo): boolean => !loose || (loose.side === "output" ? kind.inputs : kind.outputs).length > 0;
  const items = useKinds()
    .filter((kind) => !mustFit || fits(kind))
    .sort((a, b) => Number(fits(b)) - Number(fits(a)) || order.indexOf(a.category) - order.indexOf(b.category))
    .map(
      ({ kind, title, description, category }): Item => ({
        key: kind,
        label: title,
        description,
        group: GROUPS[category],
        icon: <CategoryIcon category={category} />,
        pick: () => onPick({ name: title, kind, config: {} }),
      }),
    );
  return (
    <Popover.Root open onOpenChange={onClose}>
      <Popover.Anchor className="fixed" style={{ left: anchor.x, top: anchor.y }} />
      <PopoverPanel aria-label="Add a node" onEscapeKeyDown={onEscape}>
        <SearchList label="Search nodes" items={items} onPicked={onClose} />
      </PopoverPanel>
    </Popover.Root>
  );
}
