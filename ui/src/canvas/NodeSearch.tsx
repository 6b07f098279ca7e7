import { Popover } from "radix-ui";
import type { ReactNode } from "react";
import type { KindInfo, Position } from "@/api/types";
import { PopoverPanel } from "@/components/Popover";
import { type Item, SearchList } from "@/components/SearchList";
import { useKinds } from "@/workflow/document";
import { KindIcon } from "@/workflow/KindIcon";
import type { NodeDraft } from "@/workflow/nodes";
import type { Place } from "./actions";
import { byGroup, draftOf, GROUPS } from "./kinds";

type Props = {
  anchor: Position;
  place: Place;
  /** Leaves out the kinds that cannot take the wire, which otherwise only come last. */
  mustFit: boolean;
  onPick: (draft: NodeDraft) => void;
  onClose: () => void;
  onEscape: () => void;
};

export function NodeSearch({ anchor, place, mustFit, onPick, onClose, onEscape }: Props): ReactNode {
  const side = place.onWire ? "output" : place.loose?.side;
  const fits = (kind: KindInfo): boolean => !side || (side === "output" ? kind.inputs : kind.outputs).length > 0;
  const items = useKinds()
    .filter((kind) => !mustFit || fits(kind))
    .sort((a, b) => Number(fits(b)) - Number(fits(a)) || byGroup(a, b))
    .map(
      (kind): Item => ({
        key: kind.kind,
        label: kind.title,
        description: kind.description,
        group: GROUPS[kind.category],
        icon: <KindIcon kind={kind} />,
        pick: () => onPick(draftOf(kind)),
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
