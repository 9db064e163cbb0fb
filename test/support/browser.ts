import { chromium } from 'playwright-core';
import puppeteer from 'puppeteer-core';
import { requireProgram } from './programs.js';

const OFFLINE_ARGS = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--no-first-run',
];

export const PATIENCE_MS = 60_000;

export const LAPTOP = { viewport: { width: 1440, height: 900 } };
export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };

/** Skips the suite where Chromium is missing. */
export function launchBrowser(mochaContext) {
  return chromium.launch({ executablePath: requireProgram(mochaContext, 'chromium'), args: OFFLINE_ARGS });
}

/** Through Puppeteer, since Playwright drives only a Firefox of its own making. */
export function launchFirefox(mochaContext) {
  const executablePath = requireProgram(mochaContext, 'firefox-esr');
  return puppeteer.launch({ browser: 'firefox', executablePath, timeout: 120_000 });
}

/** With a patience that suits a busy machine. */
export async function newPage(browser, options = {}) {
  const page = await browser.newPage(options);
  page.setDefaultTimeout(PATIENCE_MS);
  return page;
}

/** Waits until the page has all of the scene that it has heard of, and has laid it out and drawn it. */
export async function caughtUp(page) {
  await page.waitForSelector('#scene[aria-busy=false]');
  // A frame draws, and what that resizes is drawn again before the next.
  await page.evaluate('new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)))');
}

/** Adds to `problems` each console error, uncaught error, alert and request to another site. */
export async function openPage(browser, url, problems, options = {}) {
  const page = await newPage(browser, { ...LAPTOP, ...options });
  page.on('console', (message) => message.type() === 'error' && problems.push(message.text()));
  page.on('pageerror', (error) => problems.push(error.stack));
  page.on('dialog', (dialog) => problems.push(`dialog: ${dialog.message()}`));
  page.on(
    'request',
    (request) => new URL(request.url()).origin !== new URL(url).origin && problems.push(request.url()),
  );
  await page.goto(url);
  await page.locator('#connection', { hasText: 'Live' }).waitFor();
  await caughtUp(page);
  return page;
}

/** Where on the page the scene shows a pendulum's colour, and how much of it; null if nowhere. */
export async function findBob(page, id) {
  await caughtUp(page);
  return page.locator('#scene').evaluate((canvas, id) => {
    const colour = getComputedStyle(canvas).getPropertyValue(`--series-${id}`).trim();
    const [red, green, blue] = [1, 3, 5].map((start) => parseInt(colour.slice(start, start + 2), 16));
    const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d');
    copy.drawImage(canvas, 0, 0);
    const { data } = copy.getImageData(0, 0, canvas.width, canvas.height);
    let [sumX, sumY, areaPx] = [0, 0, 0];
    for (let pixel = 0; pixel < data.length / 4; pixel++) {
      if (data[4 * pixel] !== red || data[4 * pixel + 1] !== green || data[4 * pixel + 2] !== blue) continue;
      sumX += pixel % canvas.width;
      sumY += Math.floor(pixel / canvas.width);
      areaPx++;
    }
    const { left, top } = canvas.getBoundingClientRect();
    return areaPx === 0 ? null : { x: left + sumX / areaPx, y: top + sumY / areaPx, areaPx };
  }, id);
}

/** The middle of where, well above a hanging bob, the cursor offers a grip. */
export function findPivotAbove(page, bob) {
  return page.locator('#scene').evaluate((canvas, { x, y }) => {
    const grips = [];
    for (let clientY = 0; clientY < y - 60; clientY++) {
      canvas.dispatchEvent(new PointerEvent('pointermove', { clientX: x, clientY }));
      if (canvas.style.cursor === 'grab') grips.push(clientY);
    }
    return { x, y: (grips[0] + grips.at(-1)) / 2 };
  }, bob);
}

export async function drag(page, from, to) {
  await page.mouse.move(from.x, from.y);
  await page.mouse.down();
  await page.mouse.move(to.x, to.y, { steps: 4 });
  await page.mouse.up();
}
