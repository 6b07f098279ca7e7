import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { promisify } from "node:util";
import { stop } from "./processes.js";
import { eventually } from "./wait.js";

const SERVICE = "org.freedesktop.Notifications";

/** Starts GNOME's notification service on the tests' own session bus, and listens to what it is sent. */
export async function startNotices() {
  const service = spawn("/usr/lib/notification-daemon/notification-daemon", { stdio: "ignore" });
  const monitor = spawn("dbus-monitor", ["--session", `interface=${SERVICE},member=Notify`]);
  let heard = "";
  monitor.stdout.on("data", (text) => {
    heard += text;
  });
  await promisify(execFile)("gdbus", ["wait", "--session", "--timeout", "60", SERVICE]);
  // A connection loses its name as it becomes a monitor.
  await eventually(() => assert.match(heard, /NameLost/));
  return {
    /** Waits until a notice has been sent with this title and body. */
    sent: (title, body) =>
      eventually(() => assert(heard.includes(`string "${title}"\n   string "${body}"`), `not among: ${heard}`)),
    stop: () => Promise.all([stop(service), stop(monitor)]),
  };
}
