import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import * as desktop from "./desktop.js";
import { Page } from "./page.js";
import { BUILD, TARGET } from "./processes.js";
import { startProvider } from "./provider.js";
import { eventually } from "./wait.js";
import { startSession } from "./webdriver.js";

export const TITLE = "Rowmill";
export const PROGRAM = join(BUILD, "rowmill-app");

export const CANVAS = { css: "[aria-label=Canvas]" };
export const node = (id) => ({ css: `.react-flow__node[data-id="${id}"]` });
export const port = (id, title) => ({ css: `${node(id).css} [title="${title}"]` });

/** The real app on a library of its own, with the steps that several tests take. */
export class App extends Page {
  folder = mkdtempSync(join(tmpdir(), "rowmill-"));
  home = join(this.folder, "library");
  /** A provider that needs a key, and one that stands for a server found on this computer. */
  provider;
  localServer;
  #session;

  constructor() {
    super((path, body) => this.#session.send(path, body));
  }

  get env() {
    // Whatever the app might look for or download by itself is pointed at a server of this test's.
    const { baseUrl } = this.localServer;
    return {
      ROWMILL_HOME: this.home,
      XDG_DATA_HOME: join(this.folder, "data"),
      XDG_CONFIG_HOME: join(this.folder, "config"),
      OLLAMA_HOST: baseUrl,
      ROWMILL_LM_STUDIO_URL: baseUrl,
      ROWMILL_PRICES_URL: `${baseUrl}/prices`,
      HF_ENDPOINT: baseUrl,
    };
  }

  /** Returns the time at which the program was started. */
  async start(program, env) {
    this.#session = await startSession(program, { ...this.env, ...env });
    return this.#session.started;
  }

  async launch(env = {}) {
    await this.start(PROGRAM, env);
    await desktop.focus(TITLE);
    await this.has(1, "header");
    // The menu bar comes a moment later, and moves the page down.
    await eventually(async () => assert((await this.onDesktop({ x: 0, y: 0 })).y > (await desktop.boxOf(TITLE)).y));
  }

  askToQuit() {
    return desktop.closeWindow(TITLE);
  }

  async quit() {
    await this.askToQuit();
    await desktop.closed(TITLE);
    await this.kill();
  }

  /** Ends the app with no chance to tidy up. Ending its session alone can leave it running. */
  async kill() {
    await desktop.killOwnerOf(TITLE);
    await this.#session?.end();
    this.#session = undefined;
  }

  /** Where a point of the page is on the desktop. The page fills the window beneath its menu bar. */
  async onDesktop({ x, y }) {
    const [window, pageHeight] = [await desktop.boxOf(TITLE), await this.evaluate(() => innerHeight)];
    return { x: window.x + x, y: window.y + window.height - pageHeight + y };
  }

  writeFile(name, text) {
    const path = join(this.folder, name);
    writeFileSync(path, text);
    return path;
  }

  async dropFile(path, point) {
    await desktop.dropFile(path, TITLE, point, () =>
      this.evaluate(() => document.querySelector("[data-dropping=true]") !== null),
    );
  }

  /** Answers the native dialog with this title, and returns the path that it was given. */
  async answerDialog(title, name) {
    const path = join(this.folder, name);
    await desktop.answerDialog(title, path);
    await desktop.focus(TITLE);
    return path;
  }

  async addNode(search) {
    await this.click("Add node");
    await this.focusIsOn("Search nodes");
    await this.type(search);
    await this.press("Enter");
  }

  async openNode(id) {
    await this.click(node(id));
    await this.press("Enter");
    await this.has(1, "[aria-label='Views of the node']");
  }

  /** Fills in the open connect dialog, at $0.10 and $0.50 per million tokens. */
  async connect({ callsAtOnce = 4, baseUrl = this.provider.baseUrl } = {}) {
    const { key } = this.provider;
    // The offer of a local server moves the fields beneath it.
    await this.shows(/is running on this computer/);
    await this.fill("Name", "office");
    await this.fill("Base URL", baseUrl);
    await this.fill("Key", key);
    await this.click("Test connection");
    await this.shows(/The connection works/);
    await this.fill("Model", "small");
    await this.fill("Input price", "0.1");
    await this.fill("Output price", "0.5");
    await this.fill("Calls at once", String(callsAtOnce));
    await this.click("Connect");
    await this.has(0, "form [aria-label='Base URL']");
  }
}

/**
 * Launches the app for this file's tests, which are the steps of one story: once a step fails, the screen is saved
 * under target/window-tests and the rest are skipped.
 */
export function story({ latencyMs = 0 } = {}) {
  const app = new App();
  let broken = false;
  before(async () => {
    app.provider = await startProvider({ key: "sk-window-test-4f9c1e7a", latencyMs });
    app.localServer = await startProvider({});
    await app.launch();
  });
  after(() => Promise.all([app.kill(), app.provider?.stop(), app.localServer?.stop()]));

  const step = (name, body) =>
    test(name, async (context) => {
      if (broken) return context.skip("an earlier step failed");
      try {
        await body();
      } catch (error) {
        broken = true;
        mkdirSync(join(TARGET, "window-tests"), { recursive: true });
        await desktop.screenshot(join(TARGET, "window-tests", `${name.replace(/\W+/g, "-")}.png`));
        throw error;
      }
    });
  return { app, step };
}
