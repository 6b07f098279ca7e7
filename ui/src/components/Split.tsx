import { type KeyboardEvent, type PointerEvent, type ReactNode, useRef } from "react";
import { clamp } from "@/lib/numbers";
import { useRemembered } from "@/lib/remembered";

const [LEAST, MOST] = [15, 85];
const KEY_STEPS: Record<string, number> = { ArrowUp: -5, ArrowDown: 5 };

type Props = { name: string; initialPercent: number; top: ReactNode; bottom: ReactNode };

/** Two panes, one above the other, with a divider that stays where it was left. */
export function Split({ name, initialPercent, top, bottom }: Props): ReactNode {
  const container = useRef<HTMLDivElement>(null);
  const [percent, setPercent] = useRemembered(`split/${name}`, initialPercent);
  const resize = (to: number): void => setPercent(clamp(to, LEAST, MOST));

  const onPointerMove = (event: PointerEvent): void => {
    const box = container.current?.getBoundingClientRect();
    if (box && event.currentTarget.hasPointerCapture(event.pointerId))
      resize((100 * (event.clientY - box.top)) / box.height);
  };
  const onKeyDown = (event: KeyboardEvent): void => resize(percent + (KEY_STEPS[event.key] ?? 0));

  return (
    <div ref={container} className="flex h-full flex-col">
      <div style={{ height: `${percent}%` }}>{top}</div>
      <hr
        aria-label="Resize the panes"
        aria-valuenow={Math.round(percent)}
        aria-valuemin={LEAST}
        aria-valuemax={MOST}
        tabIndex={0}
        className="relative z-10 -my-0.75 h-1.75 shrink-0 cursor-row-resize border-y-3 border-transparent bg-edge bg-clip-padding outline-none hover:bg-accent focus-visible:border-accent/40 focus-visible:bg-accent"
        onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
        onPointerMove={onPointerMove}
        onKeyDown={onKeyDown}
      />
      <div className="min-h-0 flex-1">{bottom}</div>
    </div>
  );
}
