import type { LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { classes } from "@/lib/classes";

const BOX = "h-8 justify-center border px-3 font-medium";
const VARIANTS = {
  plain: `${BOX} border-edge bg-surface enabled:hover:bg-hover`,
  primary: `${BOX} border-accent bg-accent text-on-accent enabled:hover:opacity-90`,
  warning: `${BOX} border-warn-edge bg-warn-soft text-warn`,
  quiet: "h-7 px-2 text-muted enabled:hover:bg-hover enabled:hover:text-ink",
  link: "text-muted enabled:hover:text-ink",
};

type Props = ComponentProps<"button"> & { variant?: keyof typeof VARIANTS };

export function Button({ variant = "plain", className, ...props }: Props): ReactNode {
  const shared =
    "inline-flex shrink-0 items-center gap-1.5 rounded-md whitespace-nowrap disabled:opacity-50 aria-pressed:text-accent";
  return <button type="button" className={classes(shared, VARIANTS[variant], className)} {...props} />;
}

type IconProps = ComponentProps<"button"> & { icon: LucideIcon; label: string };

export function IconButton({ icon: Icon, label, ...props }: IconProps): ReactNode {
  return (
    <Button variant="quiet" aria-label={label} title={label} {...props}>
      <Icon />
    </Button>
  );
}

/** The lighter second half of a button's text: a price or a shortcut. */
export function ButtonNote({ children }: { children: ReactNode }): ReactNode {
  return <span className="font-normal opacity-90">{children}</span>;
}
