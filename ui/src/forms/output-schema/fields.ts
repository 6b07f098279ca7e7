import type { JsonValue } from "@/api/types";
import { asList, asText, isObject, type JsonObject, parseJson, sameJson, withKey } from "@/lib/json";
import { entriesOf, marked, objectOf } from "../named";

/** The Output columns form and the JSON Schema it stands for. Keywords that the form does not know pass through it. */

export type FieldType = "text" | "number" | "integer" | "boolean" | "date" | "choice" | "list";

/** `schema` is the property's own schema, whole. */
export type OutputField = { name: string; required: boolean; schema: JsonObject };

const TYPE_KEYWORDS: Record<FieldType, JsonObject> = {
  text: { type: "string" },
  number: { type: "number" },
  integer: { type: "integer" },
  boolean: { type: "boolean" },
  date: { type: "string", format: "date" },
  choice: { type: "string", enum: [] },
  list: { type: "array", items: { type: "string" } },
};

export function newField(name: string): OutputField {
  return { name, required: true, schema: TYPE_KEYWORDS.text };
}

/** Null where the form cannot stand for the value, such as JSON that does not parse yet. */
export function toFields(value: JsonValue | undefined): OutputField[] | null {
  if (value === undefined) return [];
  if (!isObject(value)) return null;
  const properties = value.properties ?? {};
  if (!isObject(properties)) return null;
  const required = asList(value.required);
  const fields = entriesOf(properties).flatMap(([name, schema]) =>
    isObject(schema) ? [{ name, required: required.includes(name), schema }] : [],
  );
  return fields.length === Object.keys(properties).length ? fields : null;
}

/** Whether the field has a name, and is the first to have it. Only such fields reach the schema. */
export function isNamed(fields: OutputField[], field: OutputField): boolean {
  const name = field.name.trim();
  return name !== "" && fields.find((other) => other.name.trim() === name) === field;
}

export function toSchema(fields: OutputField[], previous: JsonValue | undefined): JsonObject | undefined {
  const named = fields.filter((field) => isNamed(fields, field));
  const { type: _type, properties: _properties, required: _required, ...others } = isObject(previous) ? previous : {};
  if (named.length === 0) return undefined;
  return {
    type: "object",
    properties: objectOf(named.map(({ name, schema }) => [name.trim(), schema])),
    required: named.filter(({ required }) => required).map(({ name }) => name.trim()),
    ...others,
  };
}

function isNullable(schema: JsonObject): boolean {
  return asList(schema.type).includes("null") || asList(schema.enum).includes(null);
}

/** Null for a type that only the JSON Schema view can express. */
export function typeOf(schema: JsonObject): FieldType | null {
  if (Array.isArray(schema.enum))
    return schema.enum.every((choice) => choice === null || typeof choice === "string") ? "choice" : null;
  const [type, ...more] = [schema.type].flat().filter((name) => name !== "null");
  if (more.length > 0) return null;
  if (type === "string") return schema.format === "date" ? "date" : "text";
  if (type === "array") return sameJson(schema.items, TYPE_KEYWORDS.list.items) ? "list" : null;
  return type === "number" || type === "integer" || type === "boolean" ? type : null;
}

export function withType(schema: JsonObject, type: FieldType): JsonObject {
  const { type: _type, format: _format, enum: _enum, items: _items, ...others } = schema;
  const keywords = TYPE_KEYWORDS[type];
  return { ...keywords, ...(isNullable(schema) && { type: [asText(keywords.type), "null"] }), ...others };
}

export function withDescription(schema: JsonObject, description: string): JsonObject {
  return withKey(schema, "description", description || undefined);
}

export function choicesOf(schema: JsonObject): string[] {
  return asList(schema.enum).filter((choice) => typeof choice === "string");
}

export function withChoices(schema: JsonObject, choices: string[]): JsonObject {
  return { ...schema, enum: isNullable(schema) ? [...choices, null] : choices };
}

/** Choices are typed between commas; one that holds a comma goes in double quotes. */
export function parseChoices(text: string): string[] {
  const choices = [...text.matchAll(/\s*"([^"]*)"\s*(?:,|$)|([^,]+)/g)].map(
    ([, quoted, bare = ""]) => quoted ?? bare.trim(),
  );
  return [...new Set(choices.filter(Boolean))];
}

export function formatChoices(choices: string[]): string {
  return choices.map((choice) => (choice.includes(",") ? `"${choice}"` : choice)).join(", ");
}

/** Text that is not a JSON object yet is kept as typed, for the engine to say what is wrong with it. */
export function fromJsonText(text: string): JsonValue | undefined {
  if (text.trim() === "") return undefined;
  const parsed = parseJson(marked(text));
  return isObject(parsed) ? parsed : text;
}
