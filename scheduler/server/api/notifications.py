"""Subscriptions and announcements."""

from typing import Annotated

from msgspec import Meta

from scheduler.core.subscriptions import Subscription
from scheduler.operations.definitions import defining
from scheduler.operations.definitions.drafts import Change
from scheduler.operations.notifications import announcing, subscribing
from scheduler.operations.workspace import Workspace
from scheduler.server.api.given import given_fields, values_of
from scheduler.server.api.parameters import ALL, Names, Paging, Text
from scheduler.server.routes import Page, Routes
from scheduler.store.announcements import Announcement

routes = Routes()

SubscriptionFields = given_fields(Subscription)


@routes.get("/subscriptions", subscribing.listing)
def subscriptions(workspace: Workspace, paging: Paging) -> Page[subscribing.Listing]:
    """The subscriptions and the owners' contacts, and how delivering to each has gone."""
    return paging.of(subscribing.listing(workspace))


@routes.add("PUT", "/subscription", defining.set_item)
def subscribe(
    workspace: Workspace,
    given: SubscriptionFields,  # type: ignore[valid-type]
    name: Text | None = None,
) -> list[Change]:
    """Add a subscription, or replace the one of this name."""
    return defining.set_item(workspace, "subscription", name or "", values_of(given), amends=False)


@routes.add("DELETE", "/subscription", defining.remove_items)
def unsubscribe(workspace: Workspace, name: Names) -> list[Change]:
    """Remove subscriptions, and the messages that wait for them."""
    return defining.remove_items(workspace, "subscription", name)


@routes.post("/subscription/test", subscribing.try_out)
def try_subscription(workspace: Workspace, name: Text) -> list[subscribing.Trial]:
    """Send a message now, to a subscription or to `owner:NAME`, and say how that went."""
    return subscribing.try_out(workspace, name)


@routes.post("/announce", announcing.announce)
def announce(workspace: Workspace, dataset: Text, message: Text) -> announcing.Announced:
    """Tell the owners of a dataset, and of all that is downstream of it."""
    return announcing.announce(workspace, dataset, message)


@routes.get("/announcements", announcing.about)
def announcements(
    workspace: Workspace,
    dataset: Text | None = None,
    limit: Annotated[int, Meta(ge=1, le=ALL)] = 20,
) -> list[Announcement]:
    """Those on a dataset and on all that is upstream of it, or else all. Newest first."""
    return announcing.about(workspace, dataset, limit)


@routes.post("/dataset/viewed", announcing.note_view, status=204)
def dataset_viewed(workspace: Workspace, name: Text) -> None:
    """Say that a person has opened a dataset. It is kept only if a subscription wants it."""
    announcing.note_view(workspace, name)
