"""Runs the fuzzers. `./dev fuzz` builds them first."""

import argparse
import hashlib
import re
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
WORK = HERE.parents[1] / "build" / "fuzz"
TARGETS = ["graphdef", "text", "mlir", "tensor", "optimize"]
MAX_INPUT_SIZE = 16 << 10


def write_seeds():
    sys.path.insert(0, str(HERE.parent / "python"))
    from seeds import make_seeds

    for target, seeds in make_seeds().items():
        corpus = WORK / target / "corpus"
        corpus.mkdir(parents=True, exist_ok=True)
        for seed in seeds:
            if len(seed) <= MAX_INPUT_SIZE:
                (corpus / hashlib.sha1(seed).hexdigest()).write_bytes(seed)


def write_dictionary(target, path):
    """MLIR's lexer is not instrumented, so the fuzzer cannot learn the words by itself."""
    tests = [*HERE.parent.rglob("*.mlir" if target == "mlir" else "*.pbtxt")]
    words = {
        w for test in tests for w in re.findall(r"[!#]?[a-zA-Z_][\w.]{2,30}", test.read_text())
    }
    words |= {"-1", "2147483648", "9223372036854775807", "1e999", "?x", "*x"}
    path.write_text("".join(f'"{word}"\n' for word in sorted(words)))
    return path


def fuzz(target, minutes):
    """Whether the target ran for that long with no finding."""
    directory = WORK / target
    command = [
        "tfgopt-fuzz",
        f"--target={target}",
        f"-max_total_time={round(minutes * 60)}",
        f"-max_len={MAX_INPUT_SIZE}",
        f"-dict={write_dictionary(target, directory / 'words')}",
        f"-artifact_prefix={directory}/",
        "-len_control=0",
        "-timeout=10",
        "-rss_limit_mb=3000",
        "-malloc_limit_mb=1100",
        directory / "corpus",
    ]
    with (directory / "log").open("w") as log:
        is_clean = subprocess.run(command, stderr=log).returncode == 0
    ending = re.findall(r"(?m)^(?:#\d+\tDONE|SUMMARY|.*Test unit written).*", read(log.name))
    print(f"{target}: {'clean' if is_clean else f'FAILED, see {log.name}'}", *ending, sep="\n  ")
    return is_clean


def read(path):
    return Path(path).read_text(errors="replace")


def main():
    parser = argparse.ArgumentParser(prog="./dev fuzz", description=__doc__)
    parser.add_argument("targets", nargs="*", choices=TARGETS, help="by default, each in turn")
    parser.add_argument("--minutes", type=float, default=15, help="for each target")
    arguments = parser.parse_args()
    if not all((WORK / target / "corpus").exists() for target in TARGETS):
        write_seeds()
    results = [fuzz(target, arguments.minutes) for target in arguments.targets or TARGETS]
    return not all(results)


if __name__ == "__main__":
    sys.exit(main())
