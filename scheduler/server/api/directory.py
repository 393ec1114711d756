"""Owners, namespaces, the glossary and tags."""

from scheduler.core.directory import Namespace, Owner, Term
from scheduler.operations.catalog.directory import describing, grouping
from scheduler.operations.catalog.directory.grouping import Group, Grouping, Member
from scheduler.operations.definitions import defining
from scheduler.operations.definitions.drafts import Change
from scheduler.operations.workspace import Workspace
from scheduler.server.api.given import given_fields, values_of
from scheduler.server.api.parameters import Names, Paging, Text
from scheduler.server.routes import Page, Routes

routes = Routes()

OwnerFields = given_fields(Owner)
NamespaceFields = given_fields(Namespace)
TermFields = given_fields(Term)


@routes.get("/directory", grouping.groups)
def groups(workspace: Workspace, kind: Grouping, paging: Paging) -> Page[Group]:
    """The owners, namespaces, terms or tags, by name."""
    return paging.of(grouping.groups(workspace, kind))


@routes.get("/directory/group", grouping.group)
def group(workspace: Workspace, kind: Grouping, name: Text) -> Group:
    """One owner, namespace, term or tag."""
    return grouping.group(workspace, kind, name)


@routes.get("/directory/members", grouping.members)
def members(workspace: Workspace, kind: Grouping, name: Text, paging: Paging) -> Page[Member]:
    """Its jobs, and then its datasets."""
    return paging.of(grouping.members(workspace, kind, name))


@routes.add("PATCH", "/owner", defining.set_item)
def set_owner(
    workspace: Workspace,
    name: Text,
    given: OwnerFields,  # type: ignore[valid-type]
) -> list[Change]:
    """Change some fields of an owner, adding it if it is new."""
    return defining.set_item(workspace, "owner", name, values_of(given), amends=True)


@routes.add("DELETE", "/owner", defining.remove_items)
def remove_owners(workspace: Workspace, name: Names) -> list[Change]:
    """Remove what is said of owners. Jobs and datasets keep them."""
    return defining.remove_items(workspace, "owner", name)


@routes.add("PATCH", "/namespace", defining.set_item)
def set_namespace(
    workspace: Workspace,
    name: Text,
    given: NamespaceFields,  # type: ignore[valid-type]
) -> list[Change]:
    """Change some fields of a namespace, adding it if it is new."""
    return defining.set_item(workspace, "namespace", name, values_of(given), amends=True)


@routes.add("DELETE", "/namespace", defining.remove_items)
def remove_namespaces(workspace: Workspace, name: Names) -> list[Change]:
    """Remove what is said of namespaces. What lies in them stays."""
    return defining.remove_items(workspace, "namespace", name)


@routes.add("PATCH", "/term", describing.set_term)
def set_term(
    workspace: Workspace,
    name: Text,
    given: TermFields,  # type: ignore[valid-type]
) -> list[Change]:
    """Change some fields of a term of the glossary, adding it if it is new."""
    return describing.set_term(workspace, name, values_of(given))


@routes.add("DELETE", "/term", describing.remove_terms)
def remove_terms(workspace: Workspace, name: Names) -> list[Change]:
    """Remove terms from the glossary."""
    return describing.remove_terms(workspace, name)
