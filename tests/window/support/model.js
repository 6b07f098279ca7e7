import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { after } from "node:test";

/** A provider on loopback that says what the test tells it to, until the file's tests have ended. */
export async function scriptedModel() {
  let [content, heard] = ["", ""];
  const server = createServer(async (request, response) => {
    heard += await text(request);
    const choices = [{ index: 0, message: { role: "assistant", content }, finish_reason: "stop" }];
    const reply = { model: "small", choices, usage: { prompt_tokens: 9000, completion_tokens: 300 } };
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify(request.method === "GET" ? { data: [{ id: "small" }] } : reply));
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  after(() => server.close());
  return {
    baseUrl: `http://127.0.0.1:${server.address().port}/v1`,
    willSay: (next) => {
      content = next;
    },
    heard: () => heard,
  };
}
