import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { stop } from "./processes.js";
import { eventually } from "./wait.js";

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Starts `binary` under WebKitWebDriver. `send` posts a command of the W3C protocol to its session. */
export async function startSession(binary, env, args = []) {
  const port = await freePort();
  const driver = spawn("WebKitWebDriver", [`--port=${port}`], {
    env: { ...process.env, ...env, TAURI_WEBVIEW_AUTOMATION: "true" },
    stdio: ["ignore", "ignore", "inherit"],
  });
  const request = async (method, path, body) => {
    const response = await fetch(`http://127.0.0.1:${port}${path}`, { method, body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${value.error}: ${value.message}`);
    return value;
  };

  try {
    await eventually(() => request("GET", "/status"));
    const capabilities = { alwaysMatch: { "webkitgtk:browserOptions": { binary, args } } };
    const started = Date.now();
    const session = `/session/${(await request("POST", "/session", { capabilities })).sessionId}`;
    return {
      started,
      send: (path, body = {}) => request("POST", session + path, body),
      async end() {
        // The session is gone already if the window was closed.
        await request("DELETE", session).catch(() => {});
        await stop(driver);
      },
    };
  } catch (error) {
    await stop(driver);
    throw error;
  }
}
