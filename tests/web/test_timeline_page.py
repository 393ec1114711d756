"""The timeline, in a browser."""

import re
from datetime import datetime, timedelta
from urllib.parse import parse_qs, urlencode, urlsplit

import pytest
from playwright.sync_api import expect

from tests.project import Project, gate
from tests.served import Served

COPY = 'cat "$SCHED_INPUT" > "$SCHED_OUTPUT"'
#: It lasts long enough to have a bar that can be aimed at.
SLOW_COPY = f"sleep 0.1; {COPY}"
MARKUP = "<img src=x onerror=alert(1)>"
NOTE_PAINTED = """() => {
    window.painted = [];
    new PerformanceObserver((list) => {
        const marks = list.getEntriesByName("painted");
        painted.push(...marks.map(({ detail }) => `${detail.job} ${detail.state}`));
    }).observe({ type: "mark" });
}"""


def job(source, target, command=COPY, **fields):
    return {"command": command, "inputs": [source], "outputs": [target], **fields}


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    """Runs 1 to 3 are a chain, whose last has failed."""
    project = Project(tmp_path_factory.mktemp("timeline") / "project")
    project.write("raw", "a\n")
    project.define(
        {
            "shop/load": job("raw", "loaded", f"echo 'ERROR {MARKUP}'; {SLOW_COPY}", owner=MARKUP),
            "shop/clean": job("loaded", "clean", f"echo scrubbing; {SLOW_COPY}", owner="data"),
            "sales/report": job("clean", f"{MARKUP}.csv", "echo no luck; exit 3", owner="sales"),
            "sales/unrelated": job("absent", "other", owner="sales"),
            **{f"spare/job{n:02}": {"command": "true", "owner": "ops"} for n in range(60)},
        }
    )
    served = Served(project)
    served.until_states(**{"sales/report": "failed"})
    yield served
    project.close()


def lanes(page):
    return page.locator(".lane-job .name")


def panel(page):
    return page.get_by_role("complementary", name="Selected run")


def until_usable(page):
    page.wait_for_function("() => performance.getEntriesByName('usable').length")


def params(page):
    return {name: values[0] for name, values in parse_qs(urlsplit(page.url).query).items()}


def around(served, run_id):
    """A window, in whole milliseconds, that has this run in its middle third."""
    run = served.get(f"runs/{run_id}")
    start, end = (datetime.fromisoformat(run[key]) for key in ("started_at", "ended_at"))
    times = (start - (end - start), end + (end - start))
    return [time.replace(microsecond=time.microsecond // 1000 * 1000) for time in times]


def address(start, end):
    return "/?" + urlencode({"from": start.isoformat(), "to": end.isoformat()})


def point_at(page, name, share=0.5):
    """In a job's lane, at a share of the canvas's width."""
    canvas = page.get_by_role("application").bounding_box()
    label = page.get_by_role("link", name=name, exact=True).bounding_box()
    return canvas["x"] + share * canvas["width"], label["y"] + label["height"] / 2


def test_a_first_job_appears_and_is_watched_from_start_to_end(project, visit):
    project.sched("init")
    page = visit(Served(project))
    expect(page.get_by_text("Register the first job")).to_be_visible()
    project.define({"load": job("raw", "loaded", f"echo began; {gate('load')}; echo done; {COPY}")})
    expect(page.get_by_text("These jobs have not run yet.")).to_be_visible()
    page.evaluate(NOTE_PAINTED)
    project.write("raw", "a\n")
    page.wait_for_function("() => painted.includes('load running')")
    expect(page.locator(".lane-job").get_by_role("img", name="running")).to_be_visible()
    page.keyboard.press("ArrowDown")
    expect(panel(page).get_by_role("button", name="Cancel")).to_be_visible()
    expect(panel(page).locator(".log")).to_contain_text("began")
    project.open("load")
    page.wait_for_function("() => painted.includes('load succeeded')")
    expect(panel(page).locator(".badge").first).to_have_text("succeeded")
    expect(panel(page).locator(".log")).to_contain_text("done")


def test_a_click_on_a_bar_opens_its_log_and_its_causes_and_effects(served, visit):
    page = visit(served, address(*around(served, 2)))
    until_usable(page)
    page.mouse.click(*point_at(page, "clean"))
    expect(panel(page).locator(".log")).to_contain_text("scrubbing")
    expect(page.locator(".lane-label.dimmed").first).to_contain_text("unrelated")
    panel(page).get_by_role("button", name="Only this chain").click()
    expect(lanes(page)).to_have_count(3)
    panel(page).get_by_role("button", name="sales/report").click()
    expect(panel(page).locator(".timeline-error")).to_contain_text("no luck")
    panel(page).get_by_role("button", name="shop/clean").click()
    panel(page).get_by_role("button", name="shop/load").click()
    expect(panel(page)).to_contain_text("raw from outside")
    page.keyboard.press("Escape")
    expect(panel(page)).to_be_hidden()
    expect(lanes(page).filter(has_text="unrelated")).to_be_visible()


def test_a_log_line_shows_on_hover_as_text_and_a_click_goes_to_it(served, visit):
    start, end = around(served, 1)
    [mark] = served.get("runs/1/log/marks")["marks"]
    page = visit(served, address(start, end))
    until_usable(page)
    # On a busy machine a line's time can lie outside its run's, and its tick stays on the bar.
    run = served.get("runs/1")
    times = map(datetime.fromisoformat, (run["started_at"], mark["at"], run["ended_at"]))
    x, y = point_at(page, "load", (sorted(times)[1] - start) / (end - start))
    tooltip = page.get_by_role("tooltip")
    served.project.until(lambda: page.mouse.move(x, y) or tooltip.locator("pre").is_visible())
    expect(tooltip.locator("pre")).to_have_text(f"ERROR {MARKUP}")
    page.mouse.down()
    page.mouse.up()
    expect(page).to_have_url(re.compile(rf"run=1&offset={mark['offset']}"))
    expect(panel(page).locator(".log")).to_contain_text(MARKUP)
    expect(page.locator(".lane-job .owner").filter(has_text=MARKUP)).to_have_count(1)
    expect(page.locator("main img, .tooltip img")).to_have_count(0)


def test_the_keyboard_walks_the_lanes_and_says_where_it_is(served, visit):
    page = visit(served, "/?run=1")
    until_usable(page)
    spoken = page.locator("p.spoken[aria-live]")
    page.keyboard.press("ArrowDown")
    expect(spoken).to_contain_text("shop/clean, run 2, succeeded")
    page.keyboard.press("End")
    expect(spoken).to_contain_text("spare/job59")
    expect(lanes(page).last).to_have_text("job59")
    page.keyboard.press("Home")
    page.keyboard.press("Enter")
    expect(spoken).to_contain_text("collapsed")
    expect(page).to_have_url(re.compile("collapsed="))


def test_filters_narrow_the_lanes(served, visit):
    page = visit(served)
    page.get_by_label("Filter jobs").fill("shop")
    expect(lanes(page)).to_have_text(["load", "clean"])
    page.get_by_label("Filter jobs").fill("nothing like it")
    expect(page.get_by_text("No job matches")).to_be_visible()
    page.get_by_role("button", name="Clear").click()
    page.get_by_role("button", name="Related").click()
    page.get_by_role("combobox").fill("img src")
    page.get_by_role("option", name=f"{MARKUP}.csv").click()
    expect(lanes(page)).to_have_count(3)
    page.get_by_role("button", name="State").click()
    page.get_by_role("checkbox", name="failed").check()
    expect(lanes(page)).to_have_text(["report"])
    expect(page.locator("main img")).to_have_count(0)
    page.goto("/?related=job:shop/lode&run=99")
    expect(page.get_by_text('Did you mean "shop/load"')).to_be_visible()
    expect(panel(page)).to_contain_text("no run 99")


def test_a_shared_address_gives_a_viewer_the_same_view_without_the_log(served, visit):
    page = visit(served, "/?run=3")
    until_usable(page)
    page.get_by_role("button", name="Zoom out").click()
    page.mouse.move(600, 700)
    page.mouse.down()
    page.mouse.move(650, 420, steps=2)
    page.mouse.up()
    served.project.until(lambda: page.title() and params(page).get("top", "").startswith("spare/"))
    other = visit(served, page.url, role="viewer")
    until_usable(other)
    expect(lanes(other).filter(has_text=params(page)["top"].removeprefix("spare/"))).to_be_visible()
    expect(lanes(other).filter(has_text="load")).to_have_count(0)
    expect(panel(other)).to_contain_text("Logs are shown to operators")
    expect(panel(other)).not_to_contain_text("no luck")
    expect(panel(other).get_by_role("button", name="Rerun")).to_have_count(0)
    assert params(other).items() >= {k: params(page)[k] for k in ("run", "top")}.items()
    for key in ("from", "to"):
        own, shared = (datetime.fromisoformat(params(each)[key]) for each in (page, other))
        assert abs(own - shared) <= timedelta(milliseconds=1)


def test_the_axis_follows_the_calendar_across_a_clock_change(served, visit):
    page = visit(served, timezone_id="America/New_York")
    labels = """async ([from, to]) => {
        const { ticks } = await import("/static/lib/ticks.js");
        return ticks(Date.parse(from), Date.parse(to), 400).map((tick) => tick.label).join(" ");
    }"""
    for window, expected in {
        ("2027-03-13T17:00", "2027-03-14T13:00"): "18:00 Mar 14 06:00 12:00",
        ("2027-03-12T12:00", "2027-03-16T12:00"): "Mar 13 Mar 14 Mar 15 Mar 16",
        ("2026-10-15T00:00", "2027-02-15T00:00"): "Nov Dec 2027 Feb",
        (
            "2027-01-04T09:00:00.9",
            "2027-01-04T09:00:01.3",
        ): ":00.900 09:00:01 :01.100 :01.200 :01.300",
    }.items():
        assert page.evaluate(labels, list(window)) == expected


def test_a_lane_takes_in_the_stream(served, visit):
    story = """async () => {
        const { Lane } = await import("/static/pages/timeline/lane.js");
        const at = (second) => `2027-01-04T09:00:${second}Z`;
        const span = (id, start, end, more) => ({
            id, job: "a", partition: String(id), attempt: 1, state: "succeeded",
            queued_at: at(start), started_at: at(start), ended_at: end && at(end), ...more,
        });
        const merged = span(3, 20, 21, { partition: "1", attempt: 2, count: 2, failed: 1 });
        const bars = [span(1, 10, 15), merged];
        const lane = new Lane({ job: "a", reads: [], writes: ["b"], bars, marks: [] }, {}, 7);
        lane.hear({ id: 7, kind: "run.failed" }, span(2, 20, 21));
        lane.hear({ id: 8, kind: "run.succeeded" }, span(4, 12, 16));
        lane.hear({ id: 9, kind: "run.started" }, span(5, 30, null, { state: "running" }));
        lane.hear({ id: 10, kind: "run.deferred", run: 5 });
        return lane.bars.map((bar) => [bar.id, bar.track, bar.tracks, bar.retried]);
    }"""
    # Run 2 was merged already, run 4 overlaps, run 5 is taken back, and run 3 retries no success.
    assert visit(served).evaluate(story) == [[1, 0, 2, None], [4, 1, 2, None], [3, 0, 1, None]]


def test_the_whole_legend_shows_in_a_narrow_window(visit, served):
    page = visit(served, viewport={"width": 900, "height": 700})
    expect(page.get_by_role("list", name="Legend").locator("li").last).to_be_in_viewport(ratio=1)
