import type { ReactNode } from "react";
import { Button } from "@/components/Button";

type Props = {
  /** The friendly view, then the one that can express anything. */
  titles: [form: string, source: string];
  showsForm: boolean;
  /** False while the form cannot stand for the value. */
  formFits: boolean;
  onChange: (showsForm: boolean) => void;
};

export function ViewSwitch({ titles: [form, source], showsForm, formFits, onChange }: Props): ReactNode {
  const pressed = "aria-pressed:font-medium aria-pressed:text-ink";
  return (
    <>
      <Button
        variant="link"
        className={pressed}
        aria-pressed={showsForm}
        disabled={!formFits}
        onClick={() => onChange(true)}
      >
        {form}
      </Button>
      ·
      <Button variant="link" className={pressed} aria-pressed={!showsForm} onClick={() => onChange(false)}>
        {source}
      </Button>
    </>
  );
}
