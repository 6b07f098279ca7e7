import { useState } from "react";

/** Conveniences that outlive the window but are no part of a workflow, such as the size of a pane. */

export function recall<T>(key: string): T | undefined {
  const stored = localStorage.getItem(key);
  return stored === null ? undefined : (JSON.parse(stored) as T);
}

export function remember(key: string, value: unknown): void {
  localStorage.setItem(key, JSON.stringify(value));
}

/** `key` must stay the same for the life of the component. */
export function useRemembered<T>(key: string, initial: T): [T, (value: T) => void] {
  const [value, setValue] = useState(() => recall<T>(key) ?? initial);
  const update = (next: T): void => {
    remember(key, next);
    setValue(next);
  };
  return [value, update];
}
