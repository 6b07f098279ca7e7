import { GripVertical, Plus, X } from "lucide-react";
import { type ClipboardEvent, type KeyboardEvent, type PointerEvent, type ReactNode, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { Button, IconButton } from "@/components/Button";
import { classes } from "@/lib/classes";
import { sameJson } from "@/lib/json";
import { parseTsv } from "@/lib/tsv";

type Props<T> = {
  /** What one item is called. */
  noun: string;
  items: T[];
  blank: T;
  /** Shows a blank item to type in while there is none. */
  primed?: boolean;
  onChange: (items: T[]) => void;
  /** Given, a paste of several lines becomes an item for each, made from that line's cells. */
  fromCells?: (cells: string[]) => T;
  /** `label` names the item, such as "case 2". */
  children: (item: T, onChange: (item: T) => void, label: string, index: number) => ReactNode;
};

const STEPS: Record<string, number> = { ArrowUp: -1, ArrowDown: 1 };

/** An editable list. Enter in one of its text boxes starts the next item, and a grip moves one by drag or arrow key. */
export function ItemList<T>({ noun, items: given, blank, primed, onChange, fromCells, children }: Props<T>): ReactNode {
  const items = primed && given.length === 0 ? [blank] : given;
  const list = useRef<HTMLUListElement>(null);
  const addAt = (index: number): void => {
    flushSync(() => onChange(given.toSpliced(index, 0, blank)));
    list.current?.children[Math.min(index, given.length)]?.querySelector<HTMLElement>("input, button")?.focus();
  };
  const [dragged, setDragged] = useState<number | null>(null);
  const move = (from: number, to: number): void =>
    flushSync(() => onChange(items.toSpliced(from, 1).toSpliced(to, 0, ...items.slice(from, from + 1))));
  const onGripKey = (event: KeyboardEvent, index: number): void => {
    const to = index + (STEPS[event.key] ?? Number.NaN);
    if (!(to in items)) return;
    event.preventDefault();
    move(index, to);
    list.current?.children[to]?.querySelector<HTMLElement>("[data-grip]")?.focus();
  };
  const onDrag = ({ clientY }: PointerEvent): void => {
    if (dragged === null) return;
    // An item takes the place of each other one whose middle the pointer has passed.
    const boxes = [...(list.current?.children ?? [])].map((item) => item.getBoundingClientRect());
    const to = boxes.filter(({ y, height }, index) => index !== dragged && y + height / 2 <= clientY).length;
    if (to === dragged) return;
    setDragged(to);
    move(dragged, to);
  };
  const onKeyDown = (event: KeyboardEvent, index: number): void => {
    const isPlainEnter = event.key === "Enter" && !event.ctrlKey && !event.metaKey && !event.defaultPrevented;
    if (isPlainEnter && event.target instanceof HTMLInputElement) addAt(index + 1);
  };
  const onPaste = (event: ClipboardEvent, index: number): void => {
    const lines = parseTsv(event.clipboardData.getData("text/plain")).filter((cells) => cells.join("").trim() !== "");
    if (!fromCells || lines.length < 2 || event.defaultPrevented) return;
    event.preventDefault();
    const kept = items.slice(index, index + 1).filter((item) => !sameJson(item, blank));
    onChange(items.toSpliced(index, 1, ...kept, ...lines.map(fromCells)));
  };

  return (
    <div className="overflow-hidden rounded-md border border-edge">
      <ul ref={list} className="max-h-104 overflow-y-auto">
        {items.map((item, index) => {
          const label = `${noun} ${index + 1}`;
          return (
            <li
              // biome-ignore lint/suspicious/noArrayIndexKey: an item changes as it is typed, so only its place names it.
              key={index}
              className={classes("flex items-start border-b border-edge", index === dragged && "bg-selected")}
              onKeyDown={(event) => onKeyDown(event, index)}
              onPaste={(event) => onPaste(event, index)}
            >
              <div className="min-w-0 flex-1 divide-y">
                {children(item, (changed) => onChange(items.with(index, changed)), label, index)}
              </div>
              <button
                type="button"
                data-grip
                aria-label={`Move ${label}`}
                title="Drag, or press the up and down arrows"
                disabled={items.length < 2}
                className="order-first -mr-1.5 h-8 cursor-grab touch-none pl-1 text-wire -outline-offset-2 hover:text-ink disabled:invisible z-1"
                onKeyDown={(event) => onGripKey(event, index)}
                onPointerDown={(event) => {
                  event.currentTarget.setPointerCapture(event.pointerId);
                  setDragged(index);
                }}
                onPointerMove={onDrag}
                onLostPointerCapture={() => setDragged(null)}
              >
                <GripVertical />
              </button>
              <IconButton
                icon={X}
                label={`Remove ${label}`}
                className={classes("mt-0.5", given.length === 0 && "invisible")}
                onClick={() => onChange(items.toSpliced(index, 1))}
              />
            </li>
          );
        })}
      </ul>
      <Button variant="link" className="control-cell" onClick={() => addAt(items.length)}>
        <Plus />
        Add {noun}
      </Button>
    </div>
  );
}
