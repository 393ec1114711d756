"""Reading namespaces and terms, and the terms that a dataset names."""

from collections.abc import Iterator, Mapping

from scheduler.core.dataset_settings import DatasetSettings
from scheduler.core.directory import Namespace, Term
from scheduler.core.errors import RefusedError, nearest
from scheduler.core.passwords import without_passwords
from scheduler.core.reasons import command
from scheduler.datasets.aliases import Spellings
from scheduler.operations.catalog.items.kind import Kind, plain_name
from scheduler.operations.definitions.drafts import Plan, Written
from scheduler.operations.workspace import Workspace


class Namespaces(Kind[Namespace]):
    shorthand = "description"
    example = "NAME: {owner: …}"

    def settle(
        self, workspace: Workspace, written: Written, item: Namespace, plan: Plan, known: Spellings
    ) -> tuple[str, Namespace]:
        if without_passwords(written.name) != written.name:
            raise RefusedError("its name holds a password, which everyone would see. Leave it out.")
        return plain_name(written.name.strip().rstrip("/")), item


class Terms(Kind[Term]):
    shorthand = "description"
    example = "TERM: What it means."

    def settle(
        self, workspace: Workspace, written: Written, item: Term, plan: Plan, known: Spellings
    ) -> tuple[str, Term]:
        return term_called(plain_name(written.name), plan.after.glossary), item


def term_called(word: str, glossary: Mapping[str, Term]) -> str:
    """As the glossary spells it, if it has it in any letter case."""
    if word in glossary:
        return word
    return next((term for term in glossary if term.casefold() == word.casefold()), word)


def notes_on_terms(settings: DatasetSettings, glossary: Mapping[str, Term]) -> Iterator[str]:
    for term in settings.terms:
        if term_called(term, glossary) not in glossary:
            remedy = nearest(term, glossary, f"Add it with `{command('glossary set', term)} TEXT`.")
            yield f'The glossary has no term "{term}". {remedy}'
