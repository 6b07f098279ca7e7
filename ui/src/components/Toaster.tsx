import { X } from "lucide-react";
import { Toast } from "radix-ui";
import type { ReactNode } from "react";
import { classes } from "@/lib/classes";
import { Button, IconButton } from "./Button";
import { dismiss, useToasts } from "./toasts";
import { TONE_ICONS, TONE_TEXT } from "./tones";

const GOOD_NEWS_MS = 7000;

/** Good news leaves by itself; anything else stays until it has been read. */
export function Toaster(): ReactNode {
  const toasts = useToasts((state) => state.toasts);
  return (
    <Toast.Provider>
      {toasts.map(({ id, tone, title, lines, action }) => {
        const Icon = TONE_ICONS[tone];
        return (
          <Toast.Root
            key={id}
            duration={tone === "good" ? GOOD_NEWS_MS : Infinity}
            onOpenChange={() => dismiss(id)}
            className="floating pointer-events-auto flex flex-wrap items-start gap-x-2 py-2 pr-2 pl-3"
          >
            <Icon className={classes("mt-1.75", TONE_TEXT[tone])} />
            <Toast.Title className="min-w-0 flex-1 py-1 font-medium wrap-anywhere select-text">{title}</Toast.Title>
            {action && (
              <Toast.Action asChild altText={action.label} onClick={action.run}>
                <Button className="h-7!">{action.label}</Button>
              </Toast.Action>
            )}
            <Toast.Close asChild>
              <IconButton icon={X} label="Dismiss" />
            </Toast.Close>
            {lines?.map((line) => (
              <Toast.Description key={line} className="w-full pr-2 pl-5.5 text-muted wrap-anywhere select-text">
                {line}
              </Toast.Description>
            ))}
          </Toast.Root>
        );
      })}
      <Toast.Viewport className="fixed bottom-5 left-1/2 z-60 flex w-130 -translate-x-1/2 flex-col gap-2 outline-none with-dialog:left-3 with-dialog:w-70 with-dialog:translate-x-0" />
    </Toast.Provider>
  );
}
