import AxeBuilder from "@axe-core/playwright";
import { expect } from "@playwright/test";
import { button, enter, region, test, transcript } from "./site.ts";

const node = (page, port) => region(page, "Nodes").getByRole("button", { name: new RegExp(`^${port} `) });
const journal = (page) => region(page, "What happened");
const writes = (page) => region(page, "Acknowledged writes");

async function begin(page, title) {
  await page.goto("./?view=lab");
  await button(page, "Pause").click();
  await page.getByRole("button", { name: title }).click();
}

async function pass(page, seconds) {
  for (let i = 0; i < seconds; i++) await button(page, "+1 s").click();
}

/** Opens the session's link in a fresh profile, which must show the same transcript, nodes, writes and journal. */
async function expectSameFromLink(page, browser) {
  await button(page, "Share").click();
  const stranger = await (await browser.newContext()).newPage();
  await stranger.goto(await page.getByRole("dialog").getByRole("textbox").inputValue());
  for (const part of [transcript, journal, writes, (shown) => shown.locator(".network-picture")])
    await expect(part(stranger)).toHaveText(await part(page).textContent());
  await expect(stranger.locator(".banner")).toHaveCount(0);
  await page.keyboard.press("Escape");
}

async function expectAccessible(page) {
  const { violations } = await new AxeBuilder({ page }).analyze();
  expect(violations.map(({ id, nodes }) => [id, nodes.map(({ html }) => html)])).toEqual([]);
}

test("a failover loses a write that the old master acknowledged, and replays from its link", async ({
  page,
  browser,
}) => {
  await begin(page, "Three sentinels");
  await expect(region(page, "Nodes")).toContainText("simulated");
  await button(page, "Isolate").click();
  await enter(page, "SET order:2 paid");
  await expect(page.locator(".packet", { hasText: "SET order:2 paid" })).toHaveCount(2);
  await button(page, "+1 min").click();
  await expect(journal(page)).toContainText("+switch-master");
  await expect(node(page, 6380)).toHaveAccessibleName(/^6380 master/);
  await expect(writes(page)).toContainText("SET order:2 paid 6379");

  await button(page, "Heal links").click();
  await button(page, "+1 min").click();
  await expect(node(page, 6379)).toHaveAccessibleName(/^6379 replica 1 key/);
  await expect(writes(page)).toContainText("SET order:2 paid lost");
  await expectSameFromLink(page, browser);
  await expectAccessible(page);

  await node(page, 6381).click();
  await enter(page, "SET k v");
  await expect(transcript(page)).toContainText(/127\.0\.0\.1:6381> SET k v\s*\(error\) READONLY/);
  await page.getByRole("radio", { name: "Keys 6381" }).click();
  await region(page, "Keys").getByRole("button", { name: "order:1" }).click();
  await expect(region(page, "Encoding")).toContainText("embstr");
});

test("a reshard answers ASK and then MOVED, and replays from its link", async ({ page, browser }) => {
  await begin(page, "A cluster of three shards");
  await button(page, "Add a node").click();
  await expect(node(page, 7006)).toContainText("0 slots");
  await button(page, "Move 2,000 slots to").click();
  await page.getByRole("checkbox", { name: "Follow redirects" }).click();
  await pass(page, 2);
  await expect(region(page, "Nodes")).toContainText("Slot 866 is migrating from 7000 to 7006.");
  await enter(page, "GET {hello}:a");
  await expect(transcript(page)).toContainText("(error) ASK 866 127.0.0.1:7006");

  await button(page, "+1 min").click();
  await enter(page, "GET {hello}:b");
  await expect(transcript(page)).toContainText("(error) MOVED 866 127.0.0.1:7006");
  await expect(node(page, 7006)).toContainText("2 keys 2,000 slots");
  await expectSameFromLink(page, browser);
  await expectAccessible(page);

  await page.getByRole("slider").fill("7");
  await expect(node(page, 7006)).toContainText("0 keys 0 slots");
});

test("the disk's buttons act on the node on show, whichever client is connected to it", async ({ page }) => {
  await begin(page, "Three sentinels");
  await expect(node(page, 6380)).toHaveAccessibleName(/^6380 replica/);
  await button(page, "Add a client").click();
  await enter(page, "LAB CONNECT 6380");
  await expect(page.getByRole("radio", { name: "Keys 6380" })).toBeVisible();
  await page.getByRole("radio", { name: "Disk" }).click();
  await button(page, "SAVE").click();
  await expect(transcript(page)).toContainText(/127\.0\.0\.1:6380> SAVE\s*OK/);
});

test("the event loop is labelled a model, and a small pool times out behind KEYS", async ({ page }) => {
  await page.goto("./?view=lab");
  await page.getByRole("radio", { name: "One thread" }).click();
  const loop = region(page, "The event loop");
  await expect(loop).toContainText("a model");
  await expect(loop).toContainText("Ready socketsB C D");
  await expect(loop.getByRole("status")).not.toContainText("timed out");
  await loop.getByRole("radiogroup", { name: "Connection pool" }).getByRole("radio", { name: "2" }).click();
  await expect(loop).toContainText("Waiting for a connectionC D");
  await expect(loop.getByRole("status")).toContainText("requests timed out");
  await expectAccessible(page);
});
