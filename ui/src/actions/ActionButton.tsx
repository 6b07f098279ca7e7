import type { LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { Button } from "@/components/Button";
import { ACTIONS, type ActionId } from "./catalogue";
import { shortcutOf, useHandlers } from "./handlers";

type Props = ComponentProps<typeof Button> & { action: ActionId };

/** A button for an action, disabled while the action is unavailable. Its tooltip teaches the shortcut. */
export function ActionButton({ action, ...props }: Props): ReactNode {
  const handler = useHandlers((handlers) => handlers[action]);
  const [{ title }, shortcut] = [ACTIONS[action], shortcutOf(action)];
  const tip = shortcut ? `${title} (${shortcut})` : title;
  return <Button variant="quiet" title={tip} disabled={!handler} onClick={handler} {...props} />;
}

export function ActionIcon({ icon: Icon, ...props }: Props & { icon: LucideIcon }): ReactNode {
  return (
    <ActionButton aria-label={ACTIONS[props.action].title} {...props}>
      <Icon />
    </ActionButton>
  );
}
