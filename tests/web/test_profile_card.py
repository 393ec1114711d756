"""A dataset's profile and its history, in the dashboard."""

from playwright.sync_api import expect

from tests.served import Served


def test_an_operator_profiles_a_dataset_and_a_viewer_sees_the_counts_only(project, visit):
    project.write("a.csv", "id,name\n1,<b>Ann\n")
    project.define({}, datasets={"a.csv": {"owner": "sales"}})
    project.sched("profile", "a.csv")
    project.write("a.csv", "id,name\n1,<b>Ann\n777,\n")
    served = Served(project)
    viewer, operator = (
        visit(served, "/dataset?name=a.csv", role).get_by_role("region", name="Profile")
        for role in ("viewer", "operator")
    )
    operator.get_by_role("button", name="Profile now").click()
    expect(operator).to_contain_text("1 – 777")  # noqa: RUF001
    expect(operator).to_contain_text("<b>Ann")

    viewer.get_by_role("button", name="name").click()
    expect(viewer.get_by_role("figure", name="Nulls over time")).to_contain_text("50%")
    expect(viewer).not_to_contain_text("777")
    expect(viewer.get_by_role("button", name="Profile now")).to_have_count(0)
