"""Runs the examples in the docs.

The `python` and `sh` blocks of a page run in order, in an empty directory that has `examples/`. A
Python block whose first line is `# name.py` is saved under that name instead. A `text` block
right after an example is what it must print.
"""

import re
import runpy
import subprocess
from pathlib import Path

import pytest
from commands import ROOT

PAGES = [
    "docs/writing-passes.md",
    "docs/usage.md",
    "docs/inspecting.md",
    "docs/verifying.md",
    "docs/converters.md",
    "docs/migrating.md",
    "docs/tf-dialect.md",
    "docs/sparse.md",
]
HAND_WRITTEN = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
EXAMPLE = re.compile(r"^```(python|sh)\n(.*?)^```\n(?:\n```text\n(.*?)^```$)?", re.M | re.S)


@pytest.mark.parametrize("page", PAGES)
def test_examples_run(page, tmp_path, monkeypatch, capsys, register):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    text = (ROOT / page).read_text()
    examples = list(EXAMPLE.finditer(text))
    assert examples
    variables = {"__name__": "__main__"}
    for example in examples:
        language, code, expected = example.groups()
        line = text.count("\n", 0, example.start(2))
        if language == "sh":
            done = subprocess.run(["bash", "-ec", code], capture_output=True, text=True)
            assert done.returncode == 0, f"{page}:{line}: {done.stderr}"
            printed = done.stdout
        elif file := re.match(r"# (\w+\.py)\n", code):
            Path(file[1]).write_text(code)
            continue
        else:
            exec(compile("\n" * line + code, ROOT / page, "exec"), variables)
            printed = capsys.readouterr().out
        assert expected in (None, printed), f"{page}:{line} printed:\n{printed}"


def test_the_reference_is_current():
    generator = runpy.run_path(str(ROOT / "tools" / "generate_reference.py"))
    written = {path: path.read_text() for path in generator["REFERENCE"].glob("*.md")}
    stale = [path.name for path, _ in written.items() ^ generator["render"]().items()]
    assert not stale, "run ./dev python tools/generate_reference.py"


def test_the_readme_shows_a_real_run(tmp_path):
    readme = (ROOT / "README.md").read_text()
    line = re.search(r"^tfgopt optimize .*", readme, re.M)[0]
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    printed = subprocess.check_output(line.split(), cwd=tmp_path, text=True)
    shown = re.search(r"```\n( +Before.*?)```", readme, re.S)[1].splitlines()
    assert set(shown) - set(printed.splitlines()) == {"  ..."}


def read_prose(page):
    """Returns the text of `page` without its fenced code blocks."""
    return re.sub(r"^ *```.*?^ *```", "", page.read_text(), flags=re.M | re.S)


def get_anchors(page):
    headings = re.findall(r"^#+ (.*)", read_prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", HAND_WRITTEN, ids=lambda page: page.name)
def test_links_resolve(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", read_prose(page)):
        destination = page.parent / path if path else page
        assert destination.exists()
        assert not anchor or anchor in get_anchors(destination), f"{path}#{anchor}"


@pytest.mark.parametrize("page", HAND_WRITTEN, ids=lambda page: page.name)
def test_source_paths_exist(page):
    text = page.read_text()
    paths = re.findall(r"[` ]((?:cmake|dialects|examples|lib|python|test|tools)/[\w./]*)", text)
    paths += re.findall(r"`(_\w+(?:/[\w./]*|\.py))`", text)
    roots = [ROOT, ROOT / "python" / "tfgopt"]
    assert not [path for path in paths if not any((root / path).exists() for root in roots)]
