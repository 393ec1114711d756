"""The URLs of receivers, what each kind is sent, and how often."""

import json
import socket
from contextlib import closing
from types import SimpleNamespace

import pytest
import requests

from scheduler.core.errors import RefusedError
from scheduler.core.notifications import Message
from scheduler.core.subscriptions import Subscription
from scheduler.notifications import addresses, pacing, sending
from scheduler.operations.definitions import defining
from scheduler.operations.workspace import Workspace
from scheduler.store.history import moment
from tests.receivers import MailServer
from tests.servers import NOWHERE

LOUD = Message(
    1, "announcement", moment(0), "<!channel> 한글", "<b>@everyone</b>\nBcc: x@example.org"
)
SLACK_HOOK = "https://hooks.slack.com/services/T0SECRET/B0SECRET/SECRET"


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        (SLACK_HOOK, "Slack"),
        ("slack://xoxb-1-2-SECRET/#finance", "Slack #finance"),
        ("mailto://ann:SECRET@example.org", "ann@example.org"),
        ("mailto://a:SEC@RET@smtp.example.org/bo@example.org?pass=SECRET", "bo@example.org"),
        ("mailtos://smtp.example.org?user=a&pass=SECRET&to=bo@example.org", "bo@example.org"),
        ("https://SECRET@example.org/hook/SECRET?key=SECRET&SECRET#SECRET", "Webhook"),
        ("json://a:SEC/RET@example.org/?+Authorization=SECRET", "Webhook"),
        ("tgram://123:SECRET/45", "Tgram"),
    ],
)
def test_no_form_of_a_url_shows_its_token(url, shown):
    forms = addresses.masked(url) + addresses.masked(f"curl '{url}'") + addresses.exported(url, "a")
    assert "SEC" not in forms
    assert "RET" not in forms
    assert addresses.for_viewers(url) == shown


def test_a_variable_is_escaped_as_its_place_needs():
    url = addresses.expanded("x://a:${V}@${V}/#b?k=${V}", {"V": "1/@"})
    assert url == "x://a:1%2F%40@1/@/#b?k=1%2F%40"


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ({"url": "slak://SECRET"}, 'Did you mean "slack"'),
        ({"url": "slak://${UNSET_TOKEN}"}, 'Did you mean "slack"'),
        ({"url": "slack://SECRET"}, "cannot use"),
        ({"url": "SECRET"}, "not a receiver's URL"),
        ({"url": "https:///SECRET"}, "host or port"),
        ({"url": "https://a/${SECRET"}, "names no variable"),
        ({"url": "https://a/", "command": "true"}, "either a URL or a command"),
        ({"command": "true", "on": "late, faild"}, 'Did you mean "failed"'),
    ],
)
def test_a_bad_subscription_is_refused_without_quoting_its_url(tmp_path, fields, complaint):
    workspace = Workspace(tmp_path, tmp_path)
    workspace.create()
    with pytest.raises(RefusedError, match=complaint) as refusal:
        defining.set_item(workspace, "subscription", "", fields, amends=False)
    assert "SECRET" not in str(refusal.value)


@pytest.mark.both_stores
def test_tokens_are_never_printed_and_applying_an_export_changes_nothing(project):
    url = f"http://{NOWHERE}/SECRET"
    subscriptions = [{"url": url, "on": "check_failed"}, {"command": f"true {url}"}]
    project.define({}, owners={"ann": {"contacts": [url]}}, subscriptions=subscriptions)
    project.write("all.yaml", exported := project.sched("export").stdout)
    assert {change["action"] for change in project.json("apply", "all.yaml")} == {"unchanged"}
    commands = [
        ("owner", "set", "ann", "--contact", f"{url}2"),
        ("subscription", "list"),
        ["events"],
    ]
    assert "SECRET" not in exported + "".join(project.sched(*each).stdout for each in commands)


def test_text_stays_text_in_mail():
    with closing(MailServer()) as server:
        for url in (server.url, f"{server.url}&format=html"):
            assert sending.send(LOUD, Subscription(url), "/") is None
    plain, html = server.mails
    assert (plain["Subject"], plain["Bcc"]) == (LOUD.title, None)
    assert plain.get_content_type() == "text/plain"
    assert "&lt;b&gt;" in html.get_body(["html"]).get_content()
    assert "SECRET" not in sending.send(LOUD, Subscription(f"{server.url}&pass=SECRET"), "/")


@pytest.mark.parametrize("url", [SLACK_HOOK, "slack://xoxb-1-2-SECRET/#finance"])
def test_text_calls_nobody_in_slack(monkeypatch, url):
    """Apprise has Slack's address built in, so this takes the request before it is made."""
    sent = []

    def request(_method, _url, data, **_):
        sent.append(json.loads(data))
        return SimpleNamespace(status_code=200, content=b'{"ok": true}' if "xox" in url else b"ok")

    monkeypatch.setattr(requests, "request", request)
    monkeypatch.delattr(socket, "getaddrinfo")
    assert sending.send(LOUD, Subscription(url), "/") is None
    [attachment] = sent[0]["attachments"]
    assert attachment["title"] == "&lt;!channel&gt; 한글"
    assert attachment["text"].startswith("&lt;b&gt;@\N{ZERO WIDTH SPACE}everyone")


def test_a_backfill_that_fails_for_ten_minutes_sends_a_few_digests():
    waiting, streaks, sent = {}, {}, []
    for now in range(2000):
        if now < 600 and now % 2 == 0:
            waiting[now] = Message(now, "failed", moment(now), "", job="load", partition=str(now))
        if waiting and pacing.ready_at(waiting.values(), streaks, now) <= now:
            for parcel in pacing.parcels(waiting):
                streaks = pacing.after_sending(parcel.message, streaks, now)
                sent.append(parcel.message.count)
            waiting = {}
        if now == 500:
            other = Message(0, "failed", moment(now - 1), "", job="other")
            assert pacing.ready_at([other], streaks, now) <= now
    assert (sum(sent), len(sent)) == (300, 9)
    set_back = Message(0, "failed", moment(0), "", job="load")
    assert pacing.ready_at([set_back], streaks, 10) <= 10


def test_a_commands_complaint_quotes_no_secret_of_the_environment(monkeypatch):
    monkeypatch.setenv("PAGER_TOKEN", "hunter2")
    failing = Subscription(command='echo "bad key $PAGER_TOKEN" >&2; exit 3')
    assert sending.send(LOUD, failing, "/") == "its command ended with 3: bad key ***"
