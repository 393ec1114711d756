import pytest

from scheduler.server.wording import with_fields


@pytest.mark.parametrize(
    ("refusal", "for_the_api"),
    [
        ("Drop --dry-run.", 'Drop "dry_run".'),
        ("Keep one; --unset drops the other.", "Keep one; null drops the other."),
        ("Pass --system, or --user.", 'Pass "system", or "system": false.'),
        ("Name it with -I.", 'Name it with "include".'),
        ("Check --text-column.", 'Check "columns.text".'),
        ('"--dry-run" is no job. See `sched run --dry-run`, or start it with --url.', None),
    ],
)
def test_only_the_flags_of_a_routes_own_fields_are_respelled(refusal, for_the_api):
    assert with_fields(refusal, ["dry_run", "system", "columns", "include"]) == (
        for_the_api or refusal
    )
    assert with_fields(refusal, []) == refusal
