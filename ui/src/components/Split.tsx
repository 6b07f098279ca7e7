import { type KeyboardEvent, type PointerEvent, type ReactNode, useRef } from "react";
import { classes } from "@/lib/classes";
import { clamp } from "@/lib/numbers";
import { useRemembered } from "@/lib/remembered";

const [LEAST, MOST] = [15, 85];
const KEY_STEPS: Record<string, number> = { ArrowUp: -5, ArrowDown: 5, ArrowLeft: -5, ArrowRight: 5 };

type Props = { name: string; initialPercent: number };

/** Two panes, one above the other, with a divider that stays where it was left. */
export function Split({ top, bottom, ...props }: Props & { top: ReactNode; bottom: ReactNode }): ReactNode {
  return <Divided {...props} across={false} first={top} second={bottom} />;
}

export function SideBySide({ left, right, ...props }: Props & { left: ReactNode; right: ReactNode }): ReactNode {
  return <Divided {...props} across first={left} second={right} />;
}

type DividedProps = Props & { across: boolean; first: ReactNode; second: ReactNode };

function Divided({ name, initialPercent, across, first, second }: DividedProps): ReactNode {
  const container = useRef<HTMLDivElement>(null);
  const [percent, setPercent] = useRemembered(`split/${name}`, initialPercent);
  const resize = (to: number): void => setPercent(clamp(to, LEAST, MOST));

  const onPointerMove = (event: PointerEvent): void => {
    const box = container.current?.getBoundingClientRect();
    if (box && event.currentTarget.hasPointerCapture(event.pointerId))
      resize(100 * (across ? (event.clientX - box.left) / box.width : (event.clientY - box.top) / box.height));
  };
  const onKeyDown = (event: KeyboardEvent): void => resize(percent + (KEY_STEPS[event.key] ?? 0));

  return (
    <div ref={container} className={classes("flex h-full", !across && "flex-col")}>
      <div className="shrink-0" style={{ [across ? "width" : "height"]: `${percent}%` }}>
        {first}
      </div>
      <hr
        aria-label="Resize the panes"
        aria-orientation={across ? "vertical" : "horizontal"}
        aria-valuenow={Math.round(percent)}
        aria-valuemin={LEAST}
        aria-valuemax={MOST}
        tabIndex={0}
        className={classes(
          "relative z-10 shrink-0 border-transparent bg-edge bg-clip-padding outline-none hover:bg-accent focus-visible:border-accent/40 focus-visible:bg-accent",
          across
            ? "-mx-0.75 h-full w-1.75 cursor-col-resize border-x-3 border-y-0"
            : "-my-0.75 h-1.75 cursor-row-resize border-y-3",
        )}
        onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
        onPointerMove={onPointerMove}
        onKeyDown={onKeyDown}
      />
      <div className="min-h-0 min-w-0 flex-1">{second}</div>
    </div>
  );
}
