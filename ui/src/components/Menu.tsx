import type { LucideIcon } from "lucide-react";
import { DropdownMenu as Radix } from "radix-ui";
import { Fragment, type ReactNode } from "react";
import type { Position } from "@/api/types";
import { keepMovedFocus } from "./Popover";

export type MenuItem = { label: string; icon?: LucideIcon; note?: string; disabled?: boolean; pick: () => void };

/** A line is drawn between groups, and an empty group is left out. */
type Groups = { label: string; groups: MenuItem[][] };

/** A menu that opens from its child. */
export function Menu({ children, ...list }: Groups & { children: ReactNode }): ReactNode {
  return (
    <Radix.Root modal={false}>
      <Radix.Trigger asChild>{children}</Radix.Trigger>
      <List {...list} />
    </Radix.Root>
  );
}

/** A menu at a point on screen, as for a right click. Open for as long as it is rendered. */
export function MenuAt({ at, onClose, ...list }: Groups & { at: Position; onClose: () => void }): ReactNode {
  return (
    <Radix.Root open modal={false} onOpenChange={onClose}>
      <Radix.Trigger asChild>
        <span aria-hidden className="fixed" style={{ left: at.x, top: at.y }} />
      </Radix.Trigger>
      <List {...list} />
    </Radix.Root>
  );
}

function List({ label, groups }: Groups): ReactNode {
  const item = ({ label, icon: Icon, note, disabled, pick }: MenuItem): ReactNode => (
    <Radix.Item key={label} disabled={disabled} className="option" onSelect={pick}>
      {Icon && <Icon className="text-muted" />}
      <span className="flex-1">{label}</span>
      {note && <span className="pl-6 text-xs text-muted">{note}</span>}
    </Radix.Item>
  );
  return (
    <Radix.Portal>
      <Radix.Content
        aria-label={label}
        aria-labelledby={undefined}
        align="start"
        sideOffset={4}
        collisionPadding={8}
        onCloseAutoFocus={keepMovedFocus}
        className="floating max-h-(--radix-dropdown-menu-content-available-height) min-w-48 overflow-y-auto p-1"
      >
        {groups
          .filter((group) => group.length > 0)
          .map((group, index) => (
            <Fragment key={group[0]?.label}>
              {index > 0 && <Radix.Separator className="my-1 border-t" />}
              {group.map(item)}
            </Fragment>
          ))}
      </Radix.Content>
    </Radix.Portal>
  );
}
