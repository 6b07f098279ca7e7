import type { JsonValue } from "@/api/types";
import { asList, asText, isObject, type JsonObject } from "@/lib/json";

/** A category is saved as its name alone until it has more, and is always edited as an object. */

export function toRecords(value: JsonValue | undefined): JsonObject[] {
  return asList(value).map((item) => (isObject(item) ? item : { name: asText(item) }));
}

export function toCategories(records: JsonObject[]): JsonValue[] | undefined {
  const categories = records.flatMap((record): JsonValue[] => {
    const filled = Object.entries(record).filter(([, value]) => value !== "" && asText(value) !== "[]");
    const [first, second] = filled;
    if (!first) return [];
    return [first[0] === "name" && !second ? first[1] : Object.fromEntries(filled)];
  });
  return categories.length > 0 ? categories : undefined;
}

/** Adds suggestions after the user's own categories, which are never replaced. */
export function merged(own: JsonObject[], suggested: JsonObject[]): JsonObject[] {
  const nameOf = ({ name }: JsonObject): string => asText(name).trim().toLowerCase();
  return [...own, ...suggested.filter((record) => !own.some((other) => nameOf(other) === nameOf(record)))];
}
