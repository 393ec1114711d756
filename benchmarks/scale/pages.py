"""Each page of the dashboard: from asking for it to the frame after its last answer."""

from collections.abc import Iterator
from functools import partial

from playwright.sync_api import Page

from benchmarks.dashboard.browser import chromium, signed_in
from benchmarks.dashboard.client import Client
from benchmarks.scale.subjects import Subjects
from benchmarks.scale.trials import median_of
from benchmarks.tools import Cost
from scheduler.server.pages import PAGES

_QUERIES = {
    "/job": "?name={job}",
    "/run": "?id={run}",
    "/owner": "?name={owner}",
    "/namespace": "?name={namespace}",
    "/glossary": "?term=revenue",
    "/search": "?q=invoices",
    "/dataset": "?name={dataset}",
}

_WATCH_REQUESTS = """{
  const plainFetch = fetch;
  window.requests = { open: 0, shownAt: 0 };
  window.fetch = async (...given) => {
    requests.open += 1;
    try {
      const response = await plainFetch(...given);
      await response.clone().arrayBuffer();
      return response;
    } finally {
      const afterTheFrame = () => {
        requests.open -= 1;
        requests.shownAt = performance.now();
      };
      setTimeout(() => requestAnimationFrame(() => setTimeout(afterTheFrame)));
    }
  };
}"""

_SHOWN_MS = """async () => {
  let quiet = 0;
  while (quiet < 6) {
    await new Promise((then) => setTimeout(then, 50));
    quiet = document.querySelector("main *") && !requests.open ? quiet + 1 : 0;
  }
  return requests.shownAt;
}"""


def costs(client: Client, subjects: Subjects, repeat: int) -> Iterator[tuple[str, Cost]]:
    with chromium() as browser, signed_in(browser, client) as page:
        page.add_init_script(_WATCH_REQUESTS)
        for path in PAGES:
            address = path + _QUERIES.get(path, "")
            trial = partial(_cost, page, subjects.fill(address))
            yield f"The page `{address}`", median_of(repeat, trial)


def _cost(page: Page, address: str) -> Cost:
    page.goto(address)
    return Cost(page.evaluate(_SHOWN_MS) / 1000, 0)
