import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { file, model } from "../web/vox/write.js";
import {
  button,
  centerOf,
  choose,
  desktop,
  freeze,
  hash,
  movers,
  phone,
  play,
  readout,
  run,
  screenOf,
  setUpDemo,
  touch,
} from "./demo-support.js";
import { eventually } from "./support/eventually.js";

const open = setUpDemo();

describe("the page", () => {
  test("shows progress until the wasm arrives, and says why a host without the headers has one thread", async () => {
    let release;
    const held = new Promise((resolve) => {
      release = resolve;
    });
    const page = await open("pile", phone, {
      isolated: false,
      intercept: (path) => path.endsWith(".wasm") && held,
      async whileLoading(loading) {
        await eventually(() => loading.locator("#loading p").textContent()).toBe("Starting the physics");
        expect(await loading.getByRole("progressbar").isVisible()).toBe(true);
        release();
      },
    });
    expect(await page.getByRole("slider", { name: "Threads" }).isDisabled()).toBe(true);
    expect(await page.locator(".note").textContent()).toMatch(/isolated/);
  });

  test("pauses, resets, steps once, and draws debug lines", async () => {
    const page = await open("pile", phone);
    await play(page, 1);
    await button(page, "Pause").tap();
    const played = await hash(page);
    await button(page, "Reset").tap();
    const fresh = await hash(page);
    expect(fresh).not.toBe(played);

    await button(page, "Single step").tap();
    await eventually(() => hash(page)).not.toBe(fresh);
    await page.evaluate(() => {
      const { prototype } = WebGL2RenderingContext;
      const { drawArrays } = prototype;
      prototype.drawArrays = function spy(mode, first, count) {
        if (mode === this.LINES) globalThis.lineEnds = count;
        drawArrays.call(this, mode, first, count);
      };
    });
    await button(page, "Debug lines").tap();
    const lineEnds = await page.evaluate(() => app.demo.scene.debugLines().positions.length / 3);
    await eventually(() => page.evaluate(() => globalThis.lineEnds)).toBe(lineEnds);
    // Frames have been drawn since, and still the bodies have fallen for one step only.
    const falling = (await movers(page)).filter(({ type }) => type === "dynamic");
    expect(falling.at(-1).velocity.y).toBeCloseTo(-9.81 / 60, 3);
  });

  test("goes from scene to scene, frees what each held, and links to each one's source and back", async () => {
    const page = await freeze(await open("pinball", desktop));
    const allocated = [];
    for (const title of ["Triggers", "Sandbox", "Level", "Pile", "Town", "Pinball", "Triggers"]) {
      await choose(page, title);
      allocated.push(await page.evaluate(() => app.backend.physics.allocatedBytes));
      const [source] = await Promise.all([page.waitForEvent("popup"), page.locator("#source").click()]);
      const name = title.toLowerCase();
      const path = new URL(`../../web/demo/scenes/${name}.ts`, import.meta.url);
      await eventually(() => source.locator("code").textContent()).toBe(readFileSync(path, "utf8"));
      expect(await source.locator("header a").evaluate((link) => link.hash)).toBe(`#${name}`);
      await source.close();
    }
    expect(allocated.at(-1)).toBe(allocated[0]);
  });

  test("leaves the keys to the game after a click on a link, and a held P pauses once", async () => {
    const page = await freeze(await open("jenga", { viewport: { width: 1000, height: 490 } }));
    await page.getByRole("link", { name: "Pinball" }).click();
    await eventually(() => page.title()).toBe("Scree: Pinball");
    await page.keyboard.press("Space");
    expect((await movers(page, 1 << 2))[0].velocity.z).toBeLessThan(-20);
    for (let repeat = 0; repeat < 2; repeat++) await page.keyboard.down("KeyP");
    expect(await button(page, "Pause").getAttribute("aria-pressed")).toBe("false");
  });

  test("keeps all controls on a small screen, clear of each other, and large enough for a finger", async () => {
    const page = await freeze(await open("jenga", phone));
    for (const title of await page.locator("#scenes option").allTextContents()) {
      await choose(page, title);
      for (const [width, height] of [
        [320, 568],
        [667, 331],
      ]) {
        await page.setViewportSize({ width, height });
        const faults = await page.evaluate(() => {
          const boxes = (selector) =>
            [...document.querySelectorAll(selector)].map((part) => ({
              name: part.id || part.className,
              ...part.getBoundingClientRect().toJSON(),
            }));
          const bars = boxes(".glass").filter(({ width }) => width > 0);
          const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
          return [
            ...bars.filter(
              ({ left, right, bottom }) => left < 0 || right > innerWidth || bottom > innerHeight,
            ),
            ...bars.filter((bar) => bars.some((other) => other !== bar && meet(bar, other))),
            ...boxes("[type=range]").filter(({ height }) => height < 36),
          ].map(({ name }) => name);
        });
        expect.soft(faults, `${title} at ${width} by ${height}`).toEqual([]);
      }
    }
  });
});

describe("pile", () => {
  test("the sliders set the bodies and the threads, the bodies land in the crater, a tap blasts them, and a reset keeps their number", async () => {
    const page = await open("pile", phone);
    await page.getByRole("slider", { name: "Bodies" }).fill("250");
    for (const count of [3, 1]) {
      await page.getByRole("slider", { name: "Threads" }).fill(`${count}`);
      await eventually(() => page.evaluate(() => app.backend.physics.threadCount)).toBe(count);
    }
    await page.getByRole("checkbox", { name: "Stir" }).uncheck();
    await page.evaluate(() => {
      for (let step = 0; step < 600; step++) app.demo.step(1 / 60);
    });
    const heap = (await movers(page)).filter(({ type }) => type === "dynamic");
    expect(heap).toHaveLength(250);
    // The crater's floor is at 5 m, and the lowest body starts at 18 m.
    expect(heap.filter(({ y }) => y < 5.2 || y > 12)).toEqual([]);
    await eventually(() => readout(page, "Step")).toBeGreaterThan(0);

    await button(page, "Pause").tap();
    await page.touchscreen.tap(...(await screenOf(page, heap[0])));
    expect((await movers(page)).filter(({ velocity }) => velocity.y > 2).length).toBeGreaterThan(5);

    await button(page, "Reset").tap();
    expect([await readout(page, "Bodies"), (await movers(page)).length]).toEqual([250, 251]);
  });
});

describe("sandbox", () => {
  const player = async (page) => (await movers(page)).find(({ type }) => type === "kinematic");
  const solidCells = (page) =>
    page.evaluate(() => {
      const grids = app.demo.scene.colliders
        .flatMap(({ shapes }) => shapes)
        .filter(({ type }) => type === "voxels");
      return grids.reduce((count, grid) => count + grid.cellCount, 0);
    });

  async function use(page, tool) {
    await page.getByRole("button", { name: tool }).tap();
    await page.touchscreen.tap(180, 330);
  }

  test("by touch: looks down, digs, builds, throws, bombs, and walks with the stick", async () => {
    const page = await open.still("sandbox", phone);
    await run(page, 30);
    await (await touch(page, { x: 180, y: 230 }, { x: 180, y: 300 }, { x: 180, y: 370 }))();

    const whole = await solidCells(page);
    await use(page, "Dig");
    expect(await solidCells(page)).toBe(whole - 1);
    await use(page, "Build");
    expect(await solidCells(page)).toBe(whole);

    const before = (await movers(page)).length;
    await use(page, "Throw");
    expect(await movers(page)).toHaveLength(before + 1);

    await run(page, 60);
    await use(page, "Bomb");
    await run(page, 60);
    // Half of a ball of 3.5 m holds 90 cells.
    expect(await solidCells(page)).toBeLessThan(whole - 50);
    const dug = whole + 1 - (await solidCells(page));
    expect(await readout(page, "Blocks dug")).toBe(dug);

    const start = await player(page);
    const stick = await centerOf(page.locator(".stick"));
    const lift = await touch(page, stick, { x: stick.x, y: stick.y + 55 });
    await run(page, 40);
    expect((await player(page)).z).toBeGreaterThan(start.z + 1);
    await lift.tapBeside(await centerOf(page.getByRole("button", { name: "Grab" })));
    expect(await page.locator(".toolbar [aria-pressed=true]").textContent()).toMatch(/Grab/);
    await lift();
  });

  /** Puts the player's eye at a point, and turns it to another. */
  async function look(page, from, to) {
    await page.evaluate(
      ([from, to]) => {
        const [x, y, z] = [to.x - from.x, to.y - from.y, to.z - from.z];
        const degrees = 180 / Math.PI;
        app.demo.scene.characters[0].setPosition({ ...from, y: from.y - 0.75 });
        Object.assign(app.state, {
          yaw: degrees * Math.atan2(-x, -z),
          pitch: degrees * Math.atan2(y, Math.hypot(x, z)),
          fallSpeed: 0,
        });
      },
      [from, to],
    );
    await run(page, 0);
  }

  test("digging straight down eight times makes a shaft, and the tool drags a ball", async () => {
    const page = await open.still("sandbox", phone);
    await look(page, { x: 0.5, y: 6.7, z: 9.5 }, { x: 0.5, y: 0, z: 9.49 });
    for (let dig = 0; dig < 8; dig++) {
      await use(page, "Dig");
      await run(page, 25);
    }
    expect(await readout(page, "Blocks dug")).toBe(8);
    const shaft = await page.evaluate(() => [
      ...app.demo.scene.colliders[0].shapes[2].getRegion({ x: 0, y: -3, z: 9 }, { x: 1, y: 8, z: 1 }),
    ]);
    expect(shaft).toEqual(Array(8).fill(0));

    const ball = async () => (await movers(page)).find(({ shape }) => shape === "sphere");
    const start = await ball();
    await look(page, { x: start.x, y: 6.7, z: start.z + 5 }, start);
    await use(page, "Grab");
    await look(page, { x: start.x, y: 6.7, z: start.z + 5 }, { ...start, y: 11 });
    await run(page, 60);
    expect((await ball()).y).toBeGreaterThan(start.y + 2);
  });

  test("bombs take the .vox pavilion's pillars, and its roof falls whole, floats, is dug, and breaks again", async () => {
    const page = await open.still("sandbox", phone);
    const pieces = () =>
      page.evaluate(() =>
        app.demo.scene.colliders
          .filter(({ type, shapes }) => type === "dynamic" && shapes[0].type === "voxels")
          .map(({ shapes: [grid] }) => ({
            cells: grid.cellCount,
            top: grid.getClosestPoint({ x: -15, y: 1000, z: -15 }),
            bottom: grid.getClosestPoint({ x: -15, y: -1000, z: -15 }),
          }))
          .sort((first, second) => second.cells - first.cells),
      );
    for (const [x, z] of [
      [-18.5, -18.5],
      [-10.5, -18.5],
      [-18.5, -10.5],
      [-10.5, -10.5],
    ]) {
      expect((await pieces()).filter(({ cells }) => cells > 100)).toEqual([]);
      await look(page, { x: x + (x < -15 ? -4 : 4), y: 3, z }, { x, y: 3, z });
      await use(page, "Bomb");
      await run(page, 20);
    }
    await run(page, 500);
    const [roof] = await pieces();
    // Its layers are squares of 11, 9, 7, 5, 3 and 1 cells. The lagoon's bed is at -3 m, and the sea at 0.6.
    expect(roof.cells).toBeGreaterThanOrEqual(286);
    expect([roof.bottom.y > -2.9, roof.bottom.y < 0.6, roof.top.y > 1]).toEqual([true, true, true]);

    await look(
      page,
      { x: roof.top.x, y: roof.top.y + 4, z: roof.top.z + 0.3 },
      { ...roof.top, y: roof.top.y - 1 },
    );
    await use(page, "Dig");
    expect((await pieces())[0].cells).toBe(roof.cells - 1);
    const count = (await pieces()).length;
    // A slot through its middle, which the next bomb finds.
    await page.evaluate(() => {
      const [grid] = app.demo.scene.colliders
        .flatMap(({ shapes }) => shapes)
        .filter(
          ({ type, cellCount, collider }) =>
            type === "voxels" && collider.type === "dynamic" && cellCount > 200,
        );
      grid.fill({ x: -15, y: 0, z: -30 }, { x: -14, y: 30, z: 0 }, 0);
    });
    await use(page, "Bomb");
    await run(page, 40);
    expect((await pieces()).length).toBeGreaterThan(count);
  });

  test("by keys and mouse: walks, jumps, digs, and opens a .vox file but not a broken one", async () => {
    const page = await open("sandbox", desktop);
    await page.keyboard.down("KeyW");
    await eventually(async () => (await player(page)).z).toBeLessThan(9);
    await page.keyboard.up("KeyW");
    // The meadow is at 5 m, and the player is 1.8 m tall.
    await eventually(async () => (await player(page)).y).toBeCloseTo(5.9, 1);
    await page.keyboard.down("Space");
    await eventually(async () => (await player(page)).y).toBeGreaterThan(6.7);
    await page.keyboard.up("Space");

    // The file picker gives the keys back.
    await Promise.all([page.waitForEvent("filechooser"), page.locator(".file").click()]);
    await page.locator(".file input").dispatchEvent("cancel");
    expect(await page.evaluate(() => document.activeElement.tagName)).toBe("BODY");

    const whole = await solidCells(page);
    await page.mouse.click(500, 150);
    await page.waitForFunction(() => document.pointerLockElement);
    await page.mouse.move(500, 380, { steps: 2 });
    await page.mouse.down();
    await page.mouse.up();
    expect(await solidCells(page)).toBe(whole - 1);

    const pick = (name, buffer) =>
      page.setInputFiles(".file input", { name, buffer, mimeType: "model/x-vox" });
    await pick("broken.vox", Buffer.from("not a model at all"));
    await eventually(() => page.locator(".note").textContent()).toMatch(/^broken\.vox: \w+/);
    expect(await solidCells(page)).toBe(whole - 1);
    const slab = Array.from({ length: 48 }, (_, cell) => [cell >> 3, cell & 3, (cell >> 2) & 1, 1]);
    await pick("slab.vox", file([model([6, 4, 2], slab)]));
    await eventually(() => page.locator(".note").textContent()).toBe("slab.vox: 6 × 2 × 4 cells");
    // It stands on a quay of 14 by 6 by 15 cells.
    expect(await solidCells(page)).toBe(48 + 14 * 6 * 15);
    await play(page, 2);
  });
});

describe("pinball", () => {
  const [FLIPPERS, BALL] = [1 << 1, 1 << 2];
  const leftFlipper = async (page) => (await movers(page, FLIPPERS)).find(({ x }) => x < 0);
  // A flipper's centre is 0.75 m from its pivot at z = 8. It droops by 0.52 rad, and swings through 1.
  const [down, up] = [8 + 0.75 * Math.sin(0.52), 8 + 0.75 * Math.sin(0.52 - 1)];

  test("by touch: a flipper swings between its limits, and a launched ball scores on a trigger", async () => {
    const page = await open("pinball", phone);
    const lift = await touch(page, await centerOf(button(page, "Left")));
    await eventually(async () => (await leftFlipper(page)).z).toBeCloseTo(up, 1);
    await lift();
    await eventually(async () => (await leftFlipper(page)).z).toBeCloseTo(down, 1);

    await button(page, "Launch").tap();
    await eventually(() => readout(page, "Score")).toBeGreaterThanOrEqual(50);
  });

  test("in ten minutes of play by keys, flippers return the ball, and it never sticks or leaves the table", async () => {
    const page = await open.still("pinball", desktop);
    const game = await page.evaluate((layerMask) => {
      const key = (type, code) =>
        document.body.dispatchEvent(new KeyboardEvent(type, { code, bubbles: true }));
      const everywhere = [{ type: "sphere", radius: 50 }, { position: { x: 0, y: 0, z: 0 } }];
      const ball = app.demo.scene.overlap(...everywhere, { layerMask })[0].collider;
      const game = { outside: 0, longestStill: 0, returns: 0 };
      let [still, flipping, wasLow] = [0, 0, false];
      for (let step = 0; step < 36_000; step++) {
        const { x, y, z } = ball.getPosition();
        const velocity = ball.getLinearVelocity();
        const speed = Math.hypot(velocity.x, velocity.z);
        if (speed < 0.1) key("keydown", "Space");
        if (--flipping < -10 && z > 7.6 && Math.abs(x) < 1.7) flipping = 10;
        for (const code of ["ArrowLeft", "ArrowRight"]) key(flipping > 0 ? "keydown" : "keyup", code);
        app.demo.step(1 / 60);

        if (x < -5 || x > 6 || Math.abs(z) > 10.6 || Math.abs(y - 0.3) > 0.15) game.outside++;
        still = speed < 0.1 ? still + 1 : 0;
        game.longestStill = Math.max(game.longestStill, still);
        if (wasLow && z < 0) game.returns++;
        wasLow = (wasLow || z > 7.5) && z >= 0 && x < 5;
      }
      return game;
    }, BALL);
    expect(game.outside).toBe(0);
    expect(game.longestStill).toBeLessThan(60);
    expect(game.returns).toBeGreaterThan(20);
  });
});

describe("triggers", () => {
  test("scripts hear triggers, rays hit, a tap on a seam sends the ball there, and pause holds Galacean's clock", async () => {
    const page = await open("triggers", phone);
    await eventually(() => readout(page, "Tiles touched")).toBeGreaterThan(7);
    expect(await readout(page, "Rays that hit")).toBeGreaterThan(5);
    expect(await readout(page, "Rays that hit")).toBeLessThan(90);
    const entries = await readout(page, "Trigger enters");
    await eventually(() => readout(page, "Trigger enters")).toBeGreaterThan(entries);

    // The other movers keep 4 m from the beacon, and this is where the seams of four tiles cross.
    await page.touchscreen.tap(...(await screenOf(page, { x: 0.6, y: 0, z: 0.6 })));
    const nearest = async () => Math.min(...(await movers(page)).map(({ x, z }) => Math.hypot(x, z)));
    await eventually(nearest).toBeLessThan(2);

    await button(page, "Pause").tap();
    const paused = await movers(page);
    await page.screenshot();
    expect(await movers(page)).toEqual(paused);
    await button(page, "Single step").tap();
    await eventually(() => movers(page)).not.toEqual(paused);

    await button(page, "Reset").tap();
    await run(page, 0);
    expect(await readout(page, "Rays that hit")).toBeGreaterThan(20);
    expect(await readout(page, "Rays that hit")).toBeLessThan(45);
    expect(await nearest()).toBeCloseTo(4);
    // The farthest mover circles at 9.2 m, and only movers rise over the tiles.
    const reach = await page.evaluate(() => {
      const { positions } = app.demo.scene.debugLines();
      const across = (at) => (positions[at + 1] > 1 ? Math.hypot(positions[at], positions[at + 2]) : 0);
      return Math.max(...Array.from({ length: positions.length / 3 }, (_, end) => across(3 * end)));
    });
    expect(reach).toBeGreaterThan(9.2);
  });
});
