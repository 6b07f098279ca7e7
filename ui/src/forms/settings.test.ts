import { expect, test } from "vitest";
import { difference } from "./difference";
import { applies, settingsOf } from "./settings";

test("a kind's schema alone decides its fields, their order, widgets and tabs", () => {
  const properties = {
    text: { title: "Text", type: "string", "x-widget": "template" },
    style: { title: "Style", default: "short", oneOf: [{ const: "short", title: "Short" }] },
    limit: {
      title: "Limit",
      type: ["integer", "null"],
      default: null,
      minimum: 1,
      "x-tab": "settings",
      "x-half": true,
    },
  };
  expect(settingsOf({ schema: { properties, required: ["text"] } })).toMatchObject([
    { name: "text", widget: "template", tab: "setup", required: true },
    { name: "style", widget: "choice", default: "short", choices: [{ value: "short", label: "Short" }] },
    { name: "limit", widget: "integer", tab: "settings", half: true, default: undefined, minimum: 1 },
  ]);
});

test("a setting applies only while another has one of its values, set or by default", () => {
  const properties = {
    sample: { type: "boolean", default: false },
    seed: { type: "integer", "x-when": { sample: [true] } },
    from: { type: "integer", "x-when": { sample: [false] } },
  };
  const settings = settingsOf({ schema: { properties } });
  const shown = (config: { sample?: boolean }): string[] =>
    settings.filter((setting) => applies(setting, settings, config)).map(({ name }) => name);
  expect(shown({})).toEqual(["sample", "from"]);
  expect(shown({ sample: true })).toEqual(["sample", "seed"]);
});

test("an undo replaces only the text that changed", () => {
  expect(difference("Say hello twice", "Say hi twice")).toEqual({ from: 5, to: 9, insert: "i" });
  expect(difference("aaa", "aa")).toEqual({ from: 2, to: 3, insert: "" });
  expect(difference("same", "same")).toBeNull();
});
