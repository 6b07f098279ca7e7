import { type ReactNode, useId } from "react";
import { classes } from "@/lib/classes";

type Props = {
  label: string;
  /** Shown opposite the label. */
  aside?: ReactNode;
  hint?: ReactNode;
  half?: boolean;
  children: ReactNode;
};

/** A titled part of a `FORM_GRID`. */
export function Field({ label, aside, hint, half, children }: Props): ReactNode {
  const id = useId();
  return (
    <fieldset aria-labelledby={id} className={classes("flex min-w-0 flex-col gap-1.5", !half && "col-span-full")}>
      <div className="flex items-center justify-between gap-3">
        <span id={id} className="max-w-full shrink-0 truncate font-semibold">
          {label}
        </span>
        {aside && <div className="flex min-w-0 items-center gap-2 text-muted">{aside}</div>}
      </div>
      {children}
      {hint && <p className="text-xs text-muted">{hint}</p>}
    </fieldset>
  );
}

export const FORM_GRID = "grid grid-cols-2 content-start gap-x-3 gap-y-4";
