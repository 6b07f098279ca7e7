import { expect, test } from "vitest";
import { toConnection, toForm } from "./form";

const saved = {
  name: "office",
  kind: "openai-compatible",
  baseUrl: "http://localhost:8080/v1",
  model: "small",
  key: { type: "keychain" },
  price: { input: 0.1, output: 0.5, cacheRead: 0.01 },
  concurrency: 4,
};

test("saving a provider without typing a key keeps the stored one", () => {
  expect(toConnection(toForm(saved))).toEqual({ provider: saved, key: null });
});

test("a new provider has a key only if one was pasted", () => {
  expect(toConnection(toForm(null)).provider.key).toEqual({ type: "none" });
  expect(toConnection({ ...toForm(null), key: " abc\n" })).toMatchObject({
    provider: { key: { type: "keychain" } },
    key: "abc",
  });
});

test("a key typed before choosing an environment variable is not sent", () => {
  const connection = toConnection({ ...toForm(saved), key: "abc", keyIn: "env", variable: "OFFICE_KEY" });
  expect(connection).toMatchObject({ provider: { key: { type: "env", name: "OFFICE_KEY" } }, key: null });
});

test("half a price is an unknown price, not a free one", () => {
  expect(toConnection({ ...toForm(saved), outputPrice: null }).provider.price).toBeNull();
});
