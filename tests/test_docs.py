"""The manual is complete and its links lead somewhere."""

import re
from pathlib import Path

import pytest

from app.cli import main
from app.errors import Problem
from app.files import FileOptions
from app.kinds import KIND_NAMES, kind_of
from app.services import Services
from app.settings import Settings
from app.web.application import create_application

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def read(*names):
    return "\n".join((ROOT / "docs" / name).read_text() for name in names)


def test_the_operations_page_lists_exactly_the_settings():
    listed = re.findall(r"^\| `TAGTIDE_(\w+)` \|", read("operations.md"), re.MULTILINE)
    assert sorted(listed) == sorted(name.upper() for name in Settings.model_fields)


def test_every_command_and_problem_is_documented():
    commands = read("operations.md", "cli.md")
    assert [name for name in main.commands if f"tagtide {name}" not in commands] == []
    codes = [problem.code for problem in (Problem, *Problem.__subclasses__())]
    assert [code for code in codes if f"`{code}`" not in read("api/jobs.md")] == []


@pytest.mark.parametrize("kind", KIND_NAMES)
def test_every_route_and_option_of_a_kind_is_documented(kind):
    text = read("api/jobs.md", f"api/{kind}.md", "api/forecasts.md", "api/intensities.md")
    unreachable = Settings(database_url="postgresql://", broker_url="redis://")
    paths = create_application(Services(unreachable)).openapi()["paths"]
    routes = [
        path.rpartition("/")[2] for path in paths if path.startswith(f"/v1/{kind}/{{job_id}}/")
    ]
    assert [name for name in routes if not re.search(rf"[ /`]{name}[`?]", text)] == []
    assert [
        name
        for name in kind_of(kind).request.model_fields
        if f"`{name}`" not in text and f'"{name}"' not in text
    ] == []


def test_every_file_option_is_documented():
    assert [
        name for name in FileOptions.model_fields if f"`{name}`" not in read("api/files.md")
    ] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_to_files_and_headings(page):
    prose = re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)
    for path, anchor in re.findall(r"]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.+)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
