import type { FocusEvent, KeyboardEvent } from "react";
import { useView } from "@/editor/view";

type Field = HTMLInputElement | HTMLTextAreaElement;

type Props = {
  ref: (field: Field | null) => void;
  onBlur: (event: FocusEvent<Field>) => void;
  onKeyDown: (event: KeyboardEvent<Field>) => void;
};

/** A frame later, since a card cannot be seen or focused until it is measured. */
function takeFocus(field: Field | null): void {
  requestAnimationFrame(() => {
    field?.focus();
    if (field instanceof HTMLInputElement) field.select();
    else field?.setSelectionRange(field.value.length, field.value.length);
  });
}

/** For the field that stands on a card while it is typed in. The `ending` keys hand the focus back to the canvas. */
export function typingProps(ending: string[]): Props {
  return {
    ref: takeFocus,
    onBlur: () => useView.setState({ typingIn: null }),
    onKeyDown(event) {
      if (!ending.includes(event.key)) return;
      event.preventDefault();
      event.stopPropagation();
      event.currentTarget.closest<HTMLElement>("[data-canvas]")?.focus();
    },
  };
}
