import { useEffect, useEffectEvent } from "react";

export const IS_MAC = navigator.userAgent.includes("Mac");

/** How to write a chord such as "Mod+Enter" for this platform. */
export function chordLabel(chord: string): string {
  return chord.replace("Mod+", IS_MAC ? "⌘" : "Ctrl+");
}

/** The pressed keys, written as "Mod+Shift+Z" or "Escape". */
export function chordOf(event: Pick<KeyboardEvent, "key" | "ctrlKey" | "metaKey" | "shiftKey" | "altKey">): string {
  const key = event.key.length === 1 ? event.key.toUpperCase() : event.key;
  const modifiers = [(event.ctrlKey || event.metaKey) && "Mod", event.altKey && "Alt", event.shiftKey && "Shift"];
  return [...modifiers.filter(Boolean), key].join("+");
}

export function isWithin(target: EventTarget | null, selector: string): boolean {
  return target instanceof Element && target.closest(selector) !== null;
}

/** Window-wide shortcuts, which give way to dialogs, menus and anything that has handled the key already. */
export function useShortcuts(
  actions: Record<string, () => void>,
  applies: (event: KeyboardEvent) => boolean = () => true,
): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const action = actions[chordOf(event)];
    if (!action || event.defaultPrevented || isWithin(event.target, ".floating") || !applies(event)) return;
    event.preventDefault();
    action();
  });
  useEffect(() => {
    window.addEventListener("keydown", onKeyDown);
    return () => window.removeEventListener("keydown", onKeyDown);
  }, []);
}
