import type { JsonValue, KindInfo, Node } from "@/api/types";
import type { Choice } from "@/components/Segmented";
import { asList, asText, isObject, type JsonObject } from "@/lib/json";
import { humanise } from "@/lib/names";

/** One property of a kind's schema. */
export type Setting = {
  name: string;
  title: string;
  description: string;
  /** The schema's `x-widget`, or else "choice" or its JSON type. */
  widget: string;
  tab: "setup" | "settings";
  half: boolean;
  required: boolean;
  default: JsonValue | undefined;
  choices: Choice<JsonValue>[];
  /** Whether the value may be an object or a list, rather than only what its widget is for. */
  structured: boolean;
  /** The settings of a group. For a list of objects, or an object of them, the properties of one. */
  fields: Setting[];
  /** The input whose columns it names, if not the main one. */
  port: string | undefined;
  /** The other settings that it depends on, each with the values for which it applies. */
  when: JsonObject;
  /** Another setting, without which it has no effect. */
  needs: string;
  /** The kinds that it is for, where the schema is shared with others, or those that a capability can be. */
  kinds: JsonValue[];
  /** How a column's menu offers a node with this set to that column, if it does. */
  offer: string;
  minimum: number | undefined;
  maximum: number | undefined;
};

/** `value` is what the user set, and undefined unsets it. */
export type WidgetProps = {
  node: Node;
  setting: Setting;
  value: JsonValue | undefined;
  onChange: (value: JsonValue | undefined) => void;
};

export function settingsOf(kind: KindInfo | undefined): Setting[] {
  return propertiesOf(kind?.schema);
}

/** The node's own setting that a problem is with, which for "economy.pack" is the group. */
export function outermost(setting: string | null | undefined): string {
  return setting?.split(".")[0] ?? "";
}

/** Whether the other settings, as set or by default, are such that this one has any effect. */
export function applies({ when, needs }: Setting, settings: Setting[], config: Node["config"]): boolean {
  if (needs && !config[needs]) return false;
  return settings.every(
    ({ name, default: usual }) => !(name in when) || asList(when[name]).includes(config[name] ?? usual ?? null),
  );
}

function propertiesOf(schema: JsonValue | undefined): Setting[] {
  if (!isObject(schema) || !isObject(schema.properties)) return [];
  const required = asList(schema.required);
  return Object.entries(schema.properties).map(([name, property]) =>
    settingFrom(name, isObject(property) ? property : {}, required.includes(name)),
  );
}

function settingFrom(name: string, property: JsonObject, required: boolean): Setting {
  const choices = asList(property.oneOf)
    .filter(isObject)
    .map((choice) => ({ value: choice.const ?? null, label: asText(choice.title ?? choice.const) }));
  for (const example of asList(property.examples)) choices.push({ value: example, label: asText(example) });
  const type = [property.type].flat().find((candidate) => candidate !== "null");
  const bound = (value: JsonValue | undefined): number | undefined => (typeof value === "number" ? value : undefined);
  return {
    name,
    title: asText(property.title) || humanise(name),
    description: asText(property.description),
    widget: asText(property["x-widget"] ?? (choices.length > 0 ? "choice" : type)),
    tab: property["x-tab"] === "settings" ? "settings" : "setup",
    half: property["x-half"] === true,
    required,
    default: property.default ?? undefined,
    choices,
    structured: type === undefined,
    fields: propertiesOf(
      ["group", "cascade", "grants"].includes(asText(property["x-widget"]))
        ? property
        : (property.items ?? property.additionalProperties),
    ),
    port: asText(property["x-port"]) || undefined,
    when: isObject(property["x-when"]) ? property["x-when"] : {},
    needs: asText(property["x-with"]),
    kinds: asList(property["x-kinds"]),
    offer: asText(property["x-offer"]),
    minimum: bound(property.minimum),
    maximum: bound(property.maximum),
  };
}
