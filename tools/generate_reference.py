"""Writes docs/reference/ from the TableGen records in dialects/ and the sources in python/.

./dev python tools/generate_reference.py

mlir-tblgen's own Markdown needs MLIR's website to render, and repeats each variant of an op.
"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from tools.reference.api import render_api
from tools.reference.dialects import DIALECT_FILES, render_dialect, render_op_traits
from tools.reference.passes import render_passes
from tools.reference.records import ROOT

REFERENCE = ROOT / "docs" / "reference"
NOTICE = "<!-- tools/generate_reference.py writes this page. -->"


def render() -> dict[Path, str]:
    pages = {name: render_dialect(name) for name in DIALECT_FILES}
    pages |= {"api": render_api(), "ops": render_op_traits(), "passes": render_passes()}
    return {
        REFERENCE / f"{name}.md": "\n\n".join(filter(None, [NOTICE, *blocks])) + "\n"
        for name, blocks in pages.items()
    }


if __name__ == "__main__":
    REFERENCE.mkdir(exist_ok=True)
    for path, text in render().items():
        path.write_text(text)
