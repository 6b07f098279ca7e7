import type { ReactNode } from "react";
import { classes } from "@/lib/classes";
import { FORM_GRID } from "./Field";

type Props = { className?: string; onSubmit: () => void; children: ReactNode };

/** A grid of fields, submitted by Enter or its submit button once the browser finds every field valid. */
export function Form({ className, onSubmit, children }: Props): ReactNode {
  return (
    <form
      className={classes(FORM_GRID, className)}
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
      }}
    >
      {children}
    </form>
  );
}
