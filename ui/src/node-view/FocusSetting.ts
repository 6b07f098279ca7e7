import { useEffect } from "react";

/** Puts the focus in a setting's control as soon as it is rendered beside it. */
export function FocusSetting({ name, onDone }: { name: string; onDone: () => void }): null {
  useEffect(() => {
    const field = document.querySelector(`[data-setting="${CSS.escape(name)}"]`);
    const control = field?.querySelector("input, textarea, [contenteditable]") ?? field?.querySelector("button");
    if (control instanceof HTMLElement) control.focus();
    onDone();
  }, [name, onDone]);
  return null;
}
