import { X } from "lucide-react";
import { Dialog as Radix } from "radix-ui";
import { type ReactNode, useState } from "react";
import { classes } from "@/lib/classes";
import { IconButton } from "./Button";

type Props = { title: string; wide?: boolean; onClose: () => void; children: ReactNode };

/** Open for as long as it is rendered. */
export function Dialog({ title, wide, onClose, children }: Props): ReactNode {
  const [opener] = useState(document.activeElement);
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay data-modal className="fixed inset-0 z-50 grid place-items-center bg-shade">
          <Radix.Content
            aria-describedby={undefined}
            // A stray click must not throw away a half-filled form.
            onInteractOutside={(event) => event.preventDefault()}
            // Radix gives Escape to whatever opened last, which may be a toast.
            onKeyDown={(event) => event.key === "Escape" && !event.defaultPrevented && onClose()}
            onCloseAutoFocus={() => opener instanceof HTMLElement && opener.focus()}
            className={classes("floating relative flex max-h-[92vh] flex-col", wide ? "w-170" : "w-130")}
          >
            <Radix.Title className="px-5 pt-4 pb-2 text-[15px] font-semibold">{title}</Radix.Title>
            <div className="overflow-y-auto px-5 pt-1 pb-5">{children}</div>
            <IconButton icon={X} label="Close" className="absolute top-3 right-3" onClick={onClose} />
          </Radix.Content>
        </Radix.Overlay>
      </Radix.Portal>
    </Radix.Root>
  );
}

export function DialogActions({ children }: { children: ReactNode }): ReactNode {
  return <div className="col-span-full flex justify-end gap-2 pt-1">{children}</div>;
}
