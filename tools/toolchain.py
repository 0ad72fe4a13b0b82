"""Installs environment.yml from conda-forge, once per user, and prints its prefix.

`./dev` and the `pip install` build both call this module. Neither needs conda. The development
Python, the browser for tests and the compiler for fuzzing each get a prefix of their own.
"""

import fcntl
import hashlib
import importlib.util
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


@contextmanager
def lock_file(path: Path) -> Iterator[None]:
    """Holds an exclusive lock on `path`, so that concurrent commands do their set-up once."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield


def get_cached_directory(name: str, key: str, create: Callable[[Path], None]) -> Path:
    """Returns a per-user directory for `key`, calling `create` unless it is complete."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "tfgopt"
    path = cache / f"{name}-{hashlib.sha256(key.encode()).hexdigest()[:12]}"
    stamp = path / ".complete"
    with lock_file(path.with_suffix(".lock")):
        if not stamp.exists():
            print(f"Installing the {name} in {path}", file=sys.stderr)
            shutil.rmtree(path, ignore_errors=True)
            create(path)
            stamp.touch()
    return path


def pip_install(python: str | Path, *arguments: str) -> None:
    command = [str(python), "-m", "pip", "install", "--quiet", *arguments]
    subprocess.run(command, check=True, stdout=sys.stderr)


def install_environment(specification: str, prefix: Path) -> None:
    """Installs `specification`, the text of a conda environment file, into `prefix`."""
    if importlib.util.find_spec("rattler") and importlib.util.find_spec("yaml"):
        solve_and_install(specification, prefix)
        return
    # The caller's Python is left as it is: the solver goes in a temporary directory.
    with tempfile.TemporaryDirectory() as directory:
        pip_install(sys.executable, "--target", directory, "py-rattler", "pyyaml")
        sys.path.insert(0, directory)
        solve_and_install(specification, prefix)


def solve_and_install(specification: str, prefix: Path) -> None:
    import asyncio

    import rattler
    import yaml

    environment = yaml.safe_load(specification)
    channels = environment["channels"]

    async def run() -> None:
        records = await rattler.solve(
            channels, environment["dependencies"], virtual_packages=rattler.VirtualPackage.detect()
        )
        for package in environment.get("standalone", []):
            found = await rattler.Gateway().query(
                channels, ["linux-64"], [package], recursive=False
            )
            builds = [record for channel_records in found for record in channel_records]
            if not builds:
                sys.exit(f"{', '.join(channels)} has no package {package}")
            records.append(max(builds, key=lambda record: record.build_number))
        await rattler.install(records, target_prefix=prefix, show_progress=False)

    asyncio.run(run())
    # conda would have done this. Without it, Python may compile its library at each start.
    for library in prefix.glob("lib/python3.??"):
        compile_all = ["-m", "compileall", "-qq", "-j0", "-x", "/(test|idlelib)/"]
        subprocess.run([prefix / "bin" / "python", *compile_all, library], check=False)


def get_environment(name: str, specification: str) -> Path:
    return get_cached_directory(
        name, specification, lambda prefix: install_environment(specification, prefix)
    )


def get_toolchain() -> Path:
    return get_environment("toolchain", (ROOT / "environment.yml").read_text())


def get_python() -> Path:
    """Returns the prefix of the Python that `.python-version` names."""
    version = (ROOT / ".python-version").read_text().strip()
    # The build string excludes the free-threaded builds, which end in `t`.
    python = f"python {version}.* *_cp{version.replace('.', '')}"
    return get_environment("python", f"{{channels: [conda-forge], dependencies: [{python}]}}")


def get_browser() -> Path:
    return get_environment("browser", (ROOT / "test" / "browser.yml").read_text())


def get_clang() -> Path:
    return get_environment("clang", (ROOT / "test" / "fuzz" / "clang.yml").read_text())


if __name__ == "__main__":
    print(get_toolchain())
