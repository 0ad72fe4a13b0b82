"""Reads the TableGen records in dialects/."""

import json
import shutil
import subprocess
import textwrap
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
SOURCES = ROOT / "dialects"

type Record = dict[str, Any]


class Records:
    """The records of some TableGen files."""

    def __init__(self, *files: str) -> None:
        tool = Path(shutil.which("llvm-tblgen") or "llvm-tblgen").resolve()
        command = [str(tool), "--dump-json", f"-I{SOURCES}", f"-I{tool.parents[1] / 'include'}"]
        text = "".join(f'include "{file}"\n' for file in files)
        dump = subprocess.run(command, input=text, text=True, stdout=subprocess.PIPE, check=True)
        self._all: dict[str, Any] = json.loads(dump.stdout)

    def __getitem__(self, reference: Record) -> Record:
        """The record that a field refers to."""
        record: Record = self._all[reference["def"]]
        return record

    def get_instances(self, name: str) -> list[Record]:
        return [self._all[each] for each in self._all["!instanceof"].get(name, [])]


def get_documentation(record: Record) -> list[str]:
    """Returns the summary of `record` as a sentence, and its description."""
    summary = record.get("summary") or ""
    sentence = f"{summary[0].upper()}{summary[1:]}." if summary else ""
    return [sentence, textwrap.dedent(record.get("description") or "").strip()]
