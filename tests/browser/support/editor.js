/** One window of the editor. Input is real; the page's own modules are only asked where things are. */

import assert from "node:assert/strict";
import { eventually, PATIENCE_MS } from "./checks.js";

/** Runs in each page before its own scripts. */
export function logToasts() {
  window.toastLog = [];
  addEventListener("DOMContentLoaded", () => {
    const toasts = document.getElementById("toasts");
    const log = (records) => records.forEach(({ addedNodes: [added] }) => window.toastLog.push(added?.textContent));
    if (toasts) new MutationObserver(log).observe(toasts, { childList: true });
  });
}

export class Editor {
  constructor(page) {
    this.page = page;
    this.mouse = page.mouse;
    this.keyboard = page.keyboard;
  }

  /** Runs `read` in the page, on the exports of one of its modules. */
  async inspect(file, read, argument) {
    const module = await this.page.evaluateHandle((name) => import(new URL(`editor/${name}`, location.href)), file);
    return module.evaluate(read, argument);
  }

  /** Waits until every request that input has caused is answered and shown. */
  async settled() {
    const isIdle = await this.page.evaluate(async (patience) => {
      const deadline = performance.now() + patience;
      const workspace = document.getElementById("workspace");
      while (workspace.ariaBusy === "true" && performance.now() < deadline)
        await new Promise((wake) => setTimeout(wake, 4));
      return workspace.ariaBusy === "false";
    }, PATIENCE_MS);
    assert.ok(isIdle, "the page is still busy");
  }

  async #onPage([x, y]) {
    const box = await this.page.evaluate(() => document.getElementById("stage").getBoundingClientRect().toJSON());
    return [box.x + x, box.y + y];
  }

  /** Also waits for the frame in which a change of layout reaches the camera and the ruler. */
  async laidOut() {
    await this.settled();
    await this.page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
  }

  async screen(world) {
    await this.laidOut();
    return this.#onPage(await this.inspect("stage/camera.js", ({ toScreen }, point) => toScreen(point), world));
  }

  /** How far in the world a movement on the screen goes. */
  async worldOffset([across, down]) {
    const { zoom } = await this.camera();
    return [across / zoom, -down / zoom];
  }

  camera() {
    return this.inspect("stage/camera.js", ({ camera: { centre, zoom } }) => ({ centre, zoom }));
  }

  /** Where the stage shows a part's pivot, in the world. */
  shown(path) {
    return this.inspect("session/state.js", ({ state }, part) => state.frame.world.get(part).slice(4), path);
  }

  /** A whole pixel well inside a part, and as near as may be to `away` pixels from its pivot. */
  async pointOn(path, away = 0) {
    await this.laidOut();
    const search = ({ jointOf, knob, partAt }, [part, radius]) => {
      const [x, y] = jointOf(part).map(Math.round);
      const isOnKnob = (point) => knob() && Math.hypot(knob().at[0] - point[0], knob().at[1] - point[1]) < 20;
      const isOn = (point) => !isOnKnob(point) && partAt(point, 9) === part;
      for (let ring = radius; ring < radius + 200; ring += 2) {
        for (let angle = 0; angle < 2 * Math.PI; angle += 0.1) {
          const [u, v] = [x + Math.round(ring * Math.cos(angle)), y + Math.round(ring * Math.sin(angle))];
          if (
            [
              [u, v],
              [u - 2, v],
              [u + 2, v],
              [u, v - 2],
              [u, v + 2],
            ].every(isOn)
          )
            return [u, v];
        }
      }
      throw new Error(`${part} cannot be seen`);
    };
    return this.#onPage(await this.inspect("stage/picking.js", search, [path, away]));
  }

  async knob() {
    return this.#onPage(await this.inspect("stage/picking.js", ({ knob }) => knob().at));
  }

  /** Presses at a point and moves by an offset, keeping the button down. */
  async pull([x, y], [across, down]) {
    await this.mouse.move(x, y);
    await this.mouse.down();
    await this.mouse.move(x + across, y + down, { steps: 2 });
    await this.settled();
  }

  async release() {
    await this.mouse.up();
    await this.settled();
  }

  async drag(path, offset, away) {
    await this.pull(await this.pointOn(path, away), offset);
    await this.release();
  }

  async press(keys) {
    await this.keyboard.press(keys);
    await this.settled();
  }

  async click(name, role = "button") {
    await this.page.getByRole(role, { name, exact: true }).click();
    await this.settled();
  }

  field(label) {
    return this.page.getByLabel(label, { exact: true }).and(this.page.locator("input:visible, select:visible"));
  }

  async type(label, text) {
    await this.field(label).fill(String(text));
    await this.press("Enter");
  }

  async choose(label, value) {
    await this.field(label).selectOption(value);
    await this.settled();
  }

  async tick(label) {
    await this.field(label).click();
    await this.settled();
  }

  /** Goes to a frame, and leaves the keyboard with the stage. */
  async goTo(frame) {
    await this.type("Frame", frame);
    await this.page.locator("#stage").focus();
  }

  async frame() {
    return Number(await this.field("Frame").inputValue());
  }

  sees(text) {
    return this.page.getByText(text).first().waitFor();
  }

  /** Waits for a toast. They are read from a log, since on a slow machine one could come and go unseen. */
  wasTold(text) {
    return eventually(async () => {
      const told = await this.page.evaluate(() => window.toastLog.join("\n"));
      assert.ok(told.includes(text), `"${text}" is not in "${told}"`);
    });
  }

  async devtools() {
    return (this.session ??= await this.page.context().newCDPSession(this.page));
  }

  /** `type` is touchStart, touchMove or touchEnd; `points` are the fingers that are down. */
  async touch(type, ...points) {
    const touchPoints = points.map(([x, y], id) => ({ x, y, id }));
    await (await this.devtools()).send("Input.dispatchTouchEvent", { type, touchPoints });
  }

  /** `type` is mousePressed, mouseMoved or mouseReleased. */
  async pen(type, [x, y]) {
    const buttons = type === "mouseReleased" ? 0 : 1;
    await (
      await this.devtools()
    ).send("Input.dispatchMouseEvent", { type, x, y, button: "left", buttons, pointerType: "pen" });
  }

  /** Drops files on the stage, as from a file manager. */
  async drop(files) {
    const { x, y, width, height } = await this.page.locator("#stage").boundingBox();
    const at = { x: x + width / 2, y: y + height / 2, data: { items: [], files, dragOperationsMask: 1 } };
    const session = await this.devtools();
    await session.send("Input.dispatchDragEvent", { type: "dragEnter", ...at });
    await eventually(async () => {
      await session.send("Input.dispatchDragEvent", { type: "dragOver", ...at });
      await this.page.locator("#drop-hint").waitFor({ timeout: 500 });
    });
    await session.send("Input.dispatchDragEvent", { type: "drop", ...at });
  }

  /** The stage's red, green and blue at a point of the world. */
  async colourAt(world) {
    const read = (stage, [x, y]) => {
      const { left, top } = stage.getBoundingClientRect();
      return [...stage.getContext("2d").getImageData(x - left, y - top, 1, 1).data].slice(0, 3);
    };
    return this.page.locator("#stage").evaluate(read, await this.screen(world));
  }

  /** How many of the stage's pixels are within `slack` of a colour, in each channel. */
  pixelsLike(colour, slack = 6) {
    const count = async (stage, [wanted, most]) => {
      await new Promise(requestAnimationFrame);
      const { data } = stage.getContext("2d").getImageData(0, 0, stage.width, stage.height);
      let found = 0;
      for (let at = 0; at < data.length; at += 4) {
        if (wanted.every((channel, offset) => Math.abs(data[at + offset] - channel) <= most)) found++;
      }
      return found;
    };
    return this.page.locator("#stage").evaluate(count, [colour, slack]);
  }
}
