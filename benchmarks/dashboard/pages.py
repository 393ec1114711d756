"""How soon the timeline and the whole graph can be used, how they pan, and how fresh they are."""

from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from statistics import median

from playwright.sync_api import Page

from benchmarks.dashboard.browser import chromium, signed_in
from benchmarks.dashboard.client import Client
from benchmarks.report import Rate, Row

PAGES = {"Timeline": "/", "Timeline, 30 days": "/?last=2592000", "Whole graph": "/lineage"}
CHANGES = 20

_USABLE_MS = """() => new Promise((resolve) => new PerformanceObserver((marks) => {
  for (const mark of marks.getEntriesByName("usable")) resolve(mark.startTime);
}).observe({ type: "mark", buffered: true }))"""

# One move in each frame, since moves that are sent from outside would set the pace themselves.
_FRAMES_WHILE_DRAGGED = """async ([x, y, ms]) => {
  const canvas = document.elementFromPoint(x, y);
  const began = performance.now();
  let frames = 0;
  for (let now = began; now - began < ms; now = await new Promise(requestAnimationFrame)) {
    const turn = (2 * Math.PI * (now - began)) / ms;
    const at = { clientX: x + 600 * Math.sin(turn), clientY: y - 300 * (1 - Math.cos(turn)) };
    canvas.dispatchEvent(new PointerEvent("pointermove", { ...at, pointerId: 1, bubbles: true }));
    frames += 1;
  }
  return (1000 * frames) / (performance.now() - began);
}"""

_NOTE_PAINTED = """() => new PerformanceObserver((marks) => {
  for (const { detail, startTime } of marks.getEntriesByName("painted")) {
    const at = performance.timeOrigin + startTime;
    if (detail.state === "succeeded") window.onPainted?.([detail.id, at]);
  }
}).observe({ type: "mark" })"""


def figures(client: Client, source: Path, repeat: int) -> Iterator[Row | Rate]:
    with chromium() as browser:
        for label, path in PAGES.items():
            usable_s, rates = [], []
            for _ in range(repeat):
                with signed_in(browser, client) as page:
                    page.wait_for_timeout(1000)  # for the new window's own start-up
                    page.goto(path, wait_until="commit")
                    usable_s.append(page.evaluate(_USABLE_MS) / 1000)
                    rates.append(_frames_per_s(page))
            yield Row(f"{label}: usable, the first time after `sched up`", usable_s[0])
            yield Row(f"{label}: usable", median(usable_s))
            yield Rate(f"{label}: panning", median(rates), "frames/s")
        with signed_in(browser, client) as page:
            delays_s = _delays_s(page, client, source)
    yield Row(f"A run's end to the screen: median of {CHANGES}", median(delays_s))
    yield Row(f"A run's end to the screen: worst of {CHANGES}", max(delays_s))


def _frames_per_s(page: Page) -> float:
    x, y = 850, 700
    page.mouse.move(x, y)
    page.mouse.down()
    rate: float = page.evaluate(_FRAMES_WHILE_DRAGGED, [x, y, 4000])
    page.mouse.up()
    return rate


def _delays_s(page: Page, client: Client, source: Path) -> list[float]:
    page.goto("/?q=probe&last=60")
    page.evaluate(_USABLE_MS)
    page.evaluate(_NOTE_PAINTED)
    delays_s = []
    for change in range(CHANGES):
        page.wait_for_timeout(500)
        page.evaluate("() => { window.next = new Promise((then) => window.onPainted = then); }")
        source.write_text(f"change {change}")
        run_id, painted_ms = page.evaluate("window.next")
        ended = datetime.fromisoformat(client.get(f"runs/{run_id}")["ended_at"])
        delays_s.append(painted_ms / 1000 - ended.timestamp())
    return delays_s
