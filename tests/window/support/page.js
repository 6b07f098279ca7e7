import assert from "node:assert/strict";
import { eventually } from "./wait.js";

const ELEMENT = "element-6066-11e4-a52e-4f735466cecf";
const KEYS = {
  Backspace: "\uE003",
  Tab: "\uE004",
  Enter: "\uE006",
  Shift: "\uE008",
  Alt: "\uE00A",
  Control: "\uE009",
  Escape: "\uE00C",
  Space: " ",
  End: "\uE010",
  Home: "\uE011",
  ArrowLeft: "\uE012",
  ArrowUp: "\uE013",
  ArrowRight: "\uE014",
  ArrowDown: "\uE015",
  Delete: "\uE017",
  F1: "\uE031",
  F2: "\uE032",
};

/** Runs in the page: the usable control of this accessible name, or else one whose name starts so. */
function findControl(name) {
  const controls = "button, input, textarea, [contenteditable], [role=option], [role=menuitem], [role=grid]";
  const nameOf = (element) =>
    (element.ariaLabel ?? (element.labels?.[0] ?? element).innerText).replace(/\s+/g, " ").trim();
  const usable = [...document.querySelectorAll(controls)].filter(
    (element) => !element.matches(":disabled") && !element.closest("[aria-hidden=true], [aria-disabled=true]"),
  );
  return (
    usable.findLast((element) => nameOf(element) === name) ??
    usable.findLast((element) => nameOf(element).startsWith(name))
  );
}

/** Runs in the page: the drawn rows of a grid, each as its cells' text by column name. */
function readGrid(grid) {
  const names = [...grid.querySelectorAll("[role=columnheader]")].map((header) => header.ariaLabel);
  return [...grid.querySelectorAll("[role=rowgroup] [role=row]")].map((row) =>
    Object.fromEntries([...row.querySelectorAll("[role=gridcell]")].map((cell, at) => [names[at], cell.textContent])),
  );
}

/** What a user can see and do in the web view. A target is a control's accessible name, or `{ css }`. */
export class Page {
  constructor(send) {
    this.send = send;
  }

  evaluate(script, ...args) {
    return this.send("/execute/sync", { script: `return (${script})(...arguments)`, args });
  }

  async #find(target) {
    const element = target.css
      ? await this.evaluate((css) => document.querySelector(css), target.css)
      : await this.evaluate(findControl, target);
    assert(element, `nothing on screen matches ${JSON.stringify(target)}`);
    return element;
  }

  #pointer(...actions) {
    return this.send("/actions", { actions: [{ type: "pointer", id: "mouse", actions }] });
  }

  #keys(actions) {
    return this.send("/actions", { actions: [{ type: "key", id: "keyboard", actions }] });
  }

  /** The middle of a target, once it has stopped moving. */
  middleOf(target) {
    let before;
    return eventually(async () => {
      // Problems and prices that arrive after an edit move the controls around them.
      const behind = await this.evaluate(() => document.querySelector("[data-behind=true]") !== null);
      assert(!behind, "the last edit is still being checked");
      const [previous, box] = [
        before,
        await this.evaluate((element) => element.getBoundingClientRect().toJSON(), await this.#find(target)),
      ];
      before = box;
      assert.deepEqual(box, previous);
      return { x: Math.round(box.x + box.width / 2), y: Math.round(box.y + box.height / 2) };
    });
  }

  async click(target) {
    await this.middleOf(target);
    await eventually(async () => this.send(`/element/${(await this.#find(target))[ELEMENT]}/click`));
  }

  /** Opens a select or a picker, and takes one of its options. */
  async choose(target, option) {
    await this.click(target);
    await this.click(option);
  }

  /** For a line, which has no box for WebDriver to click in. */
  async clickMiddleOf(target, button = 0) {
    await this.#pointer(
      { type: "pointerMove", ...(await this.middleOf(target)) },
      { type: "pointerDown", button },
      { type: "pointerUp", button },
    );
  }

  rightClick(target) {
    return this.clickMiddleOf(target, 2);
  }

  async drag(from, to) {
    if (!from.css)
      await eventually(async () =>
        this.evaluate((element) => element.scrollIntoView({ block: "nearest" }), await this.#find(from)),
      );
    const [start, end] = [await this.middleOf(from), to.css ? await this.middleOf(to) : to];
    await this.#pointer(
      { type: "pointerMove", ...start },
      { type: "pointerDown", button: 0 },
      // The canvas takes a first small move as the start of a drag.
      { type: "pointerMove", x: start.x + 4, y: start.y },
      { type: "pointerMove", ...end },
      { type: "pointerUp", button: 0 },
    );
  }

  /** Presses chords such as "Control+z", one after another. */
  async press(...chords) {
    for (const chord of chords) {
      const keys = chord.split("+").map((key) => KEYS[key] ?? key);
      await this.#keys([
        ...keys.map((value) => ({ type: "keyDown", value })),
        ...keys.toReversed().map((value) => ({ type: "keyUp", value })),
      ]);
    }
  }

  /** Types into whatever has the focus. */
  async type(text) {
    const focused = await this.evaluate(() => document.activeElement);
    await this.send(`/element/${focused[ELEMENT]}/value`, { text });
  }

  async fill(target, text) {
    await this.click(target);
    await this.press("Control+a", "Backspace");
    await this.type(text);
  }

  /** Waits until the focus is on a target. */
  focusIsOn(target) {
    return eventually(async () =>
      assert(
        await this.evaluate((element) => element === document.activeElement, await this.#find(target)),
        `the focus is not on ${JSON.stringify(target)}`,
      ),
    );
  }

  async #textOf(target) {
    const text = await this.evaluate(
      (element) => (element.matches("input, textarea") ? element.value : element.innerText),
      await this.#find(target),
    );
    return text.replace(/\s+/g, " ").trim();
  }

  /** Waits until a target's text or value matches, and returns the match. */
  shows(pattern, target = { css: "body" }) {
    return eventually(async () => {
      const text = await this.#textOf(target);
      assert.match(text, pattern);
      return text.match(pattern);
    });
  }

  /** Waits until this many elements match. */
  has(count, css) {
    return eventually(async () =>
      assert.equal(
        await this.evaluate((all) => document.querySelectorAll(all).length, css),
        count,
        `the number of ${css}`,
      ),
    );
  }

  /** Waits until the drawn rows of a grid pass `check`. */
  rows(grid, check) {
    return eventually(async () => check(await this.evaluate(readGrid, await this.#find(grid))));
  }
}
