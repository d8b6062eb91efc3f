import { launchChromium, LAPTOP } from "../tests/web/browser.js";
import { deepTrace, wideTrace } from "../tests/web/fixtures.js";
import { percentile } from "./support/measure.js";

export const about = "huge traces in Chromium: the time to open them, and to draw a frame while they scroll";

const OPENINGS = 5;

export async function run({ scale, report, serve }) {
  const server = await serve();
  const browser = await launchChromium();
  const traces = { spans: wideTrace(1, Math.ceil(100_000 * scale)), levels: deepTrace(2, Math.ceil(10_000 * scale)) };
  for (const [unit, spans] of Object.entries(traces)) {
    await server.api.send(spans);
    const openings = [];
    const frames = [];
    while (openings.length < OPENINGS) {
      // Each page has a cache of its own, so it loads the scripts too.
      const page = await browser.newPage(LAPTOP);
      await page.goto(`${server.url}/trace/${spans[0].trace}`);
      openings.push(await page.evaluate(timeOfFirstRows));
      frames.push(...(await page.evaluate(timeScrolling)));
      await page.close();
    }
    const size = `${spans.length.toLocaleString("en-US")} ${unit}`;
    report.add(`Open ${size}, slowest of ${OPENINGS}`, Math.max(...openings) / 1000, "s", { atMost: 3 });
    report.add(`Scroll ${size} by a screen a frame, p95`, percentile(frames, 0.95), "ms a frame");
  }
  await browser.close();
  await server.stop();
}

// These two run in the page, whose clock starts with the navigation.

async function timeOfFirstRows() {
  while (!document.querySelector("[role=treeitem]")) await new Promise(requestAnimationFrame);
  await new Promise(requestAnimationFrame);
  return performance.now();
}

async function timeScrolling() {
  const tree = document.querySelector("[role=tree]");
  const frames = [];
  while (frames.length < 40) {
    const began = performance.now();
    tree.scrollTop += tree.clientHeight;
    await new Promise(requestAnimationFrame);
    frames.push(performance.now() - began);
  }
  return frames;
}
