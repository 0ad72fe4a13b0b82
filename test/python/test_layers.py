"""The structure of the sources: no import cycle in Python, and no include against the layers."""

import ast
import graphlib
import subprocess

from commands import ROOT

PACKAGE = ROOT / "python" / "tfgopt"


def find_imports(node):
    """Yields each name that `node` imports when it runs, even inside a function."""
    if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
        return
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        yield from (f"{node.module}.{alias.name}" for alias in node.names)
    for child in ast.iter_child_nodes(node):
        yield from find_imports(child)


def test_no_python_module_is_in_an_import_cycle():
    sources = {
        ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(
            ".__init__"
        ): path.read_text()
        for path in PACKAGE.rglob("*.py")
    }
    imports = {
        module: {
            name if name in sources else name.rpartition(".")[0]
            for name in find_imports(ast.parse(source))
        }
        for module, source in sources.items()
    }
    assert "tfgopt._optimizer" in imports["tfgopt._workflow"]
    graphlib.TopologicalSorter(imports).prepare()  # Raises CycleError.


def test_the_build_rejects_an_include_of_a_higher_layer(tmp_path):
    for directory, text in (("Low", '#include "High/File.h"\n'), ("High", "")):
        (tmp_path / directory).mkdir()
        (tmp_path / directory / "File.h").write_text(text)

    def check_low(visible):
        variables = [f"-DROOT={tmp_path}", "-DDIRECTORY=Low", f"-DVISIBLE={visible}"]
        command = ["cmake", *variables, "-P", ROOT / "cmake" / "CheckLayers.cmake"]
        return subprocess.run(command, capture_output=True, text=True)

    assert check_low("Low;High").returncode == 0
    rejected = check_low("Low")
    assert rejected.returncode == 1
    assert "High/File.h" in rejected.stderr
