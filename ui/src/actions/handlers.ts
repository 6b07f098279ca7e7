import { useEffectEvent, useLayoutEffect } from "react";
import { create } from "zustand";
import type { MenuItem } from "@/components/Menu";
import { chordLabel, chordOf, isWithin } from "@/lib/shortcuts";
import { ACTIONS, type ActionId, type Scope } from "./catalogue";

type Handlers<Absent> = Partial<Record<ActionId, (() => unknown) | Absent>>;

/** What each action does at present. One with no handler is unavailable. */
export const useHandlers = create<Handlers<undefined>>(() => ({}));

/** Makes these actions available for as long as the component is shown. One that is `false` is not, for now. */
export function useActions(handlers: Handlers<false>): void {
  const run = useEffectEvent((id: ActionId) => (handlers[id] || undefined)?.());
  const available = (Object.keys(handlers) as ActionId[]).filter((id) => handlers[id]).join();
  useLayoutEffect(() => {
    const ids = available.split(",").filter(Boolean) as ActionId[];
    useHandlers.setState(Object.fromEntries(ids.map((id) => [id, () => run(id)])));
    return () => useHandlers.setState(Object.fromEntries(ids.map((id) => [id, undefined])));
  }, [available]);
}

export function perform(id: ActionId): void {
  useHandlers.getState()[id]?.();
}

export function shortcutOf(id: ActionId): string | undefined {
  return ACTIONS[id].chords?.map(chordLabel)[0];
}

/** Those of these actions that are available, as a menu's items. */
export function itemsOf(ids: ActionId[]): MenuItem[] {
  return ids
    .filter((id) => useHandlers.getState()[id])
    .map((id) => ({ label: ACTIONS[id].title, note: shortcutOf(id), pick: () => perform(id) }));
}

/** Whether the focus is on no control. */
export function isAtRest(focus: EventTarget | null): boolean {
  return focus instanceof Element && focus.matches("body, [data-canvas]");
}

const IN_SCOPE: Record<Scope, (focus: Element | null) => boolean> = {
  workflow: (focus) => !isWithin(focus, "input[type=search], [data-own-undo=true]"),
  canvas: (focus) =>
    (isAtRest(focus) || isWithin(focus, "[data-canvas]")) &&
    !isWithin(focus, "input, textarea") &&
    document.getSelection()?.type !== "Range",
  rest: isAtRest,
};

/** Whether the action is available, and the focus is where its keys work. A dialog or a menu keeps every key. */
export function isLive(id: ActionId): boolean {
  const [focus, { scope }] = [document.activeElement, ACTIONS[id]];
  return Boolean(useHandlers.getState()[id]) && !isWithin(focus, ".floating") && (!scope || IN_SCOPE[scope](focus));
}

export function performShortcut(event: KeyboardEvent): void {
  // A menu that the key has just closed is gone from the page, but is still the event's target.
  if (event.defaultPrevented || isWithin(event.target, ".floating")) return;
  const chord = chordOf(event);
  const id = (Object.keys(ACTIONS) as ActionId[]).find((id) => ACTIONS[id].chords?.includes(chord) && isLive(id));
  if (!id) return;
  event.preventDefault();
  perform(id);
}
