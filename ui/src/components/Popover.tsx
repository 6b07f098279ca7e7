import { ChevronDown } from "lucide-react";
import { Popover as Radix } from "radix-ui";
import { type ComponentProps, type ReactNode, useId, useState } from "react";

type Props = {
  trigger: ReactNode;
  align?: "start" | "end";
  startsOpen?: boolean;
  /** Rendered only while open, so what it reads is not fetched before then. */
  children: (close: () => void) => ReactNode;
};

export function Popover({ trigger, align = "start", startsOpen = false, children }: Props): ReactNode {
  const [open, setOpen] = useState(startsOpen);
  const id = useId();
  return (
    <Radix.Root open={open} onOpenChange={setOpen}>
      <Radix.Trigger asChild id={id}>
        {trigger}
      </Radix.Trigger>
      <PopoverPanel align={align} aria-labelledby={id}>
        {children(() => setOpen(false))}
      </PopoverPanel>
    </Radix.Root>
  );
}

/** What was picked may have moved the focus on purpose, as into the prompt; it must not be taken back. */
export function keepMovedFocus(event: Event): void {
  if (document.activeElement !== document.body) event.preventDefault();
}

export function PopoverPanel(props: ComponentProps<typeof Radix.Content>): ReactNode {
  return (
    <Radix.Portal>
      <Radix.Content
        align="start"
        sideOffset={4}
        collisionPadding={8}
        onCloseAutoFocus={keepMovedFocus}
        className="floating flex max-h-(--radix-popover-content-available-height) w-100 flex-col"
        {...props}
      />
    </Radix.Portal>
  );
}

/** A trigger that looks like a select. */
export function PickerButton({ children, note, ...props }: ComponentProps<"button"> & { note?: string }): ReactNode {
  return (
    <button
      type="button"
      role="combobox"
      aria-expanded={false}
      className="control flex items-center gap-1.5 text-left"
      {...props}
    >
      <span className="truncate">{children}</span>
      <span className="flex-1 truncate text-muted">{note}</span>
      <ChevronDown className="text-muted" />
    </button>
  );
}
