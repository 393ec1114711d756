"""Reading subscriptions and owners, and showing them without their tokens."""

import hashlib
import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import msgspec
from msgspec.structs import replace

from scheduler.core import fields
from scheduler.core.definitions import Definitions, namespaces_of
from scheduler.core.directory import Owner
from scheduler.core.errors import RefusedError, nearest
from scheduler.core.names import is_uri
from scheduler.core.subscriptions import Subscription
from scheduler.datasets.aliases import Spellings
from scheduler.notifications import addresses
from scheduler.operations.catalog.items.kind import Kind, plain_name
from scheduler.operations.definitions.drafts import Difference, Plan, Written, differences
from scheduler.operations.naming import plain_job_name
from scheduler.operations.paths import Folder
from scheduler.operations.workspace import Workspace
from scheduler.store.database import Transaction

#: Before an owner's name, where their contacts are listed among the subscriptions.
OWNER_PREFIX = "owner:"
#: The event by which an owner who had no contact gets one. Its text is their name.
FIRST_CONTACT = "owner.reachable"


class Subscriptions(Kind[Subscription]):
    shorthand = "url"
    example = "NAME: {url: 'slack://${SLACK_TOKEN}/#data', on: [failed]}"

    def settle(
        self,
        workspace: Workspace,
        written: Written,
        item: Subscription,
        plan: Plan,
        known: Spellings,
    ) -> tuple[str, Subscription]:
        if (item.url is None) == (item.command is None):
            raise RefusedError("it needs either a URL or a command. Give one of the two.")
        item = replace(item, jobs=tuple(map(plain_job_name, item.jobs)))
        name = plain_name(written.name or _name_for(item))
        if name.startswith(OWNER_PREFIX) or "://" in name:
            raise RefusedError("its name looks like an owner's or a URL. Choose one like ops.")
        old = plan.before.subscriptions.get(name, Subscription())
        hidden = _exported(name, old)
        if (item.url, item.command) == (hidden.url, hidden.command):
            return name, replace(item, url=old.url, command=old.command)
        if item.url is not None and item.url != old.url:
            _check(item.url)
        return name, item

    def notes(
        self, workspace: Workspace, items: Mapping[str, Subscription], plan: Plan
    ) -> dict[str, list[str]]:
        known = _known_names(plan.after)
        return {
            name: [*_url_notes(filter(None, [item.url])), *_filter_notes(item, known)]
            for name, item in items.items()
        }

    def differences(self, name: str, old: Subscription, new: Subscription) -> list[Difference]:
        return _without_secrets(differences(old, new), "url", "command")

    def exported(self, items: dict[str, Subscription], folder: Folder) -> Any:
        def spelled(name: str, item: Subscription) -> dict[str, Any]:
            datasets = tuple(map(folder.spell_dataset, item.datasets))
            return fields.spelled(replace(_exported(name, item), datasets=datasets))

        return {name: spelled(name, item) for name, item in items.items()}


class Owners(Kind[Owner]):
    example = "NAME: {contacts: ['slack://${SLACK_TOKEN}/#finance']}"

    def settle(
        self, workspace: Workspace, written: Written, item: Owner, plan: Plan, known: Spellings
    ) -> tuple[str, Owner]:
        name = plain_name(written.name)
        old = plan.before.owners.get(name, Owner())
        stored = dict(zip(_exported_contacts(name, old), old.contacts, strict=True))
        contacts = tuple(dict.fromkeys(stored.get(url, url) for url in item.contacts))
        for url in contacts:
            if url not in old.contacts:
                _check(url)
        return name, replace(item, contacts=contacts)

    def notes(
        self, workspace: Workspace, items: Mapping[str, Owner], plan: Plan
    ) -> dict[str, list[str]]:
        return {name: [*dict.fromkeys(_url_notes(item.contacts))] for name, item in items.items()}

    def differences(self, name: str, old: Owner, new: Owner) -> list[Difference]:
        return _without_secrets(differences(old, new), "contacts")

    def stored(self, tx: Transaction, name: str, plan: Plan) -> None:
        old, new = plan.before.owners.get(name), plan.after.owners.get(name)
        if old and new and new.contacts and not old.contacts:
            tx.event(FIRST_CONTACT, name)

    def exported(self, items: dict[str, Owner], folder: Folder) -> Any:
        return {
            name: fields.spelled(replace(owner, contacts=_exported_contacts(name, owner)))
            for name, owner in items.items()
        }


def _check(url: str) -> None:
    addresses.check_form(url)
    is_whole = not addresses.unset_variables(url, os.environ)
    if is_whole:
        addresses.check_form(url := addresses.expanded(url, os.environ))
    if addresses.service_of(url) not in ("", "webhook"):
        from scheduler.notifications import services  # slow to import

        (services.check if is_whole else services.check_scheme)(url)


def _name_for(item: Subscription) -> str:
    """The same for the same subscription, so that giving it twice adds it once."""
    service = addresses.service_of(item.url) if item.url else "command"
    return f"{service or 'url'}-{hashlib.sha256(msgspec.json.encode(item)).hexdigest()[:6]}"


def _exported(name: str, item: Subscription) -> Subscription:
    url, command = (text and addresses.exported(text, name) for text in (item.url, item.command))
    return replace(item, url=url, command=command)


def _exported_contacts(name: str, owner: Owner) -> tuple[str, ...]:
    numbered = enumerate(owner.contacts, 1)
    return tuple(addresses.exported(url, f"{name} contact {number}") for number, url in numbered)


def _without_secrets(found: list[Difference], *names: str) -> list[Difference]:
    def masked(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(addresses.masked, value))
        return value and addresses.masked(value)

    return [
        Difference(d.field, masked(d.before), masked(d.after)) if d.field in names else d
        for d in found
    ]


def _url_notes(urls: Iterable[str]) -> Iterator[str]:
    for url in urls:
        if addresses.masked(url) != url:
            yield "Its URL is stored in .sched/. To keep a token out, name a ${VARIABLE} for it."
        for name in addresses.unset_variables(url, os.environ):
            yield f"${{{name}}} is not set here. Export it where the scheduler starts."


def _known_names(after: Definitions) -> dict[str, set[str]]:
    """By the kind of filter."""
    jobs = [definition.job for definition in after.jobs.values()]
    datasets = {*after.datasets, *(text for job in jobs for text in (*job.reads, *job.outputs))}
    owners = {job.owner for job in jobs} | {each.owner for each in after.datasets.values()}
    tags = {tag for job in jobs for tag in job.tags}
    tags |= {tag for each in after.datasets.values() for tag in each.tags}
    spaces = {space for name in (*after.jobs, *datasets) for space in namespaces_of(name)}
    return {
        "job": set(after.jobs),
        "dataset": datasets,
        "owner": owners | set(after.owners),
        "tag": tags,
        "namespace": spaces | set(after.namespaces),
    }


def _filter_notes(item: Subscription, known: Mapping[str, set[str]]) -> Iterator[str]:
    """No refusals, since a subscription may come before what it is about."""
    given = {
        "job": item.jobs,
        "dataset": tuple(text for text in item.datasets if not is_uri(text)),
        "owner": item.owners,
        "tag": item.tags,
        "namespace": item.namespaces,
    }
    for kind, names in known.items():
        for name in given[kind]:
            if names.isdisjoint((name, name.rstrip("/"))):
                yield f'No definition names the {kind} "{name}". {nearest(name, names, "")}'.strip()
