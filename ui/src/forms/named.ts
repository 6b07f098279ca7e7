import type { JsonValue } from "@/api/types";
import { isObject, type JsonObject } from "@/lib/json";

/**
 * Objects whose keys are the user's own names. JavaScript would move a key such as "2024" to the front, so here it
 * stands behind an invisible mark, which the engine puts on and takes off.
 */

const MARK = "\u2060";

export function entriesOf(object: JsonValue | undefined): [name: string, value: JsonValue][] {
  return Object.entries(isObject(object) ? object : {}).map(([key, value]) => [key.replace(MARK, ""), value]);
}

export function objectOf(entries: [name: string, value: JsonValue][]): JsonObject {
  return Object.fromEntries(entries.map(([name, value]) => [/^\d+$/.test(name) ? MARK + name : name, value]));
}

/** JSON that the user typed, with such keys marked before it is parsed. */
export function marked(json: string): string {
  return json.replace(/(?<!\\)"(\d+"\s*:)/g, `"${MARK}$1`);
}
