import { expect, test } from "vitest";
import { toJsonText } from "@/lib/json";
import {
  formatChoices,
  fromJsonText,
  newField,
  parseChoices,
  toFields,
  toSchema,
  typeOf,
  withChoices,
  withType,
} from "./fields";

test("a schema comes back from the form unchanged, with the keywords that the form does not know", () => {
  const schema = {
    type: "object",
    properties: {
      score: { type: "integer", minimum: 1, maximum: 5, description: "Stars" },
      address: { type: "object", properties: { city: { type: "string" } } },
    },
    required: ["score"],
    additionalProperties: false,
  };
  expect(JSON.stringify(toSchema(toFields(schema), schema))).toBe(JSON.stringify(schema));
});

test.each(["text", "number", "integer", "boolean", "date", "choice", "list"])(
  "a column made %s reads back as that",
  (type) => {
    expect(typeOf(withType({ type: "string", format: "date", enum: ["a"] }, type))).toBe(type);
  },
);

test("changing a column's type keeps its description, and that it may be null", () => {
  const choice = withType({ type: ["number", "null"], description: "Why" }, "choice");
  expect(withChoices(choice, ["a"])).toEqual({ type: ["string", "null"], enum: ["a", null], description: "Why" });
});

test("a type that the form has no name for is not mistaken for one that it has", () => {
  const schemas = [
    { type: "object" },
    { enum: [1, 2] },
    { type: "array", items: { type: "number" } },
    { type: ["string", "number"] },
  ];
  expect(schemas.map(typeOf)).toEqual([null, null, null, null]);
});

test("a column with no name, or with the name of an earlier one, stays out of the schema", () => {
  const fields = [newField("topic"), newField(""), { name: " topic", required: false, schema: { type: "number" } }];
  expect(toSchema(fields, undefined)).toEqual({
    type: "object",
    properties: { topic: { type: "string" } },
    required: ["topic"],
  });
});

test("removing the last column unsets the schema", () => {
  expect(toSchema([], { type: "object", properties: { a: {} } })).toBeUndefined();
});

test("JSON that does not parse yet is kept as typed, and has no form", () => {
  const draft = '{ "type": "obj';
  expect(toJsonText(fromJsonText(draft))).toBe(draft);
  expect(toFields(fromJsonText(draft))).toBeNull();
  expect(fromJsonText(' {"type": "object"} ')).toEqual({ type: "object" });
  expect(fromJsonText(" \n")).toBeUndefined();
});

test("choices are typed between commas, and one that holds a comma survives", () => {
  expect(parseChoices(" Billing, Access ,,Billing, ")).toEqual(["Billing", "Access"]);
  expect(parseChoices(formatChoices(["No", "Yes, partly", "Yes"]))).toEqual(["No", "Yes, partly", "Yes"]);
});

test("a column named by a year keeps its place, whether typed as JSON or in the form", () => {
  const typed = toFields(fromJsonText('{ "properties": { "region": {}, "2024": {} } }')) ?? [];
  expect(toFields(toSchema(typed, undefined))?.map(({ name }) => name)).toEqual(["region", "2024"]);
});
