"""Writes names, numbers, types and tables for people."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tfgopt._records import ModelInfo, OutputComparison, SignatureTensor, Tensor

MAX_NAMES = 8


def escape_control_characters(text: str) -> str:
    """Escapes control characters, so that a name in a model cannot drive the terminal."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)


def format_size(size: int) -> str:
    for unit, scale in (("GB", 1e9), ("MB", 1e6), ("kB", 1e3)):
        if size >= scale:
            return f"{size / scale:.1f} {unit}"
    return f"{size} B"


def format_change(before: int, after: int) -> str:
    if abs(after - before) <= before / 200:
        return ""
    return f"{(after - before) / before:+.0%}" if before else "new"


def format_names(names: list[str]) -> str:
    more = f" and {len(names) - MAX_NAMES} more" if len(names) > MAX_NAMES else ""
    return ", ".join(names[:MAX_NAMES]) + more


def format_count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def format_quantity(number: int) -> str:
    for unit, scale in (("T", 1e12), ("G", 1e9), ("M", 1e6)):
        if number >= scale:
            return f"{number / scale:.1f} {unit}"
    return f"{number:,}"


def format_flops(info: ModelInfo) -> str:
    if not info["uncounted_nodes"]:
        return format_quantity(info["flops"])
    return f"over {format_quantity(info['flops'])}" if info["flops"] else "unknown"


def format_seconds(seconds: float) -> str:
    return (
        f"{seconds:.2f} s"
        if seconds >= 1
        else f"{seconds * 1000:.{2 if seconds < 0.01 else 0}f} ms"
    )


def format_type(tensor: Tensor | SignatureTensor | OutputComparison) -> str:
    """Such as `float32[?, 3]`, or `float32[*]` if even the rank is unknown."""
    if tensor["dtype"] == "unknown":
        return ""
    shape = tensor["shape"]
    sizes = "*" if shape is None else ", ".join("?" if n is None else str(n) for n in shape)
    return f"{tensor['dtype']}[{sizes}]"


def format_table(
    rows: Sequence[Sequence[str]], align: str, indent: str = "  ", min_widths: Sequence[int] = ()
) -> list[str]:
    """Returns the lines of a table. `align` has `<` or `>` for each column.

    `rich` would do this too, but importing it takes as long as a whole command.
    """
    cells = [[escape_control_characters(c).replace("\n", "\\n") for c in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    widths = list(map(max, widths, min_widths or widths, strict=False))
    return [
        indent
        + "  ".join(f"{c:{a}{w}}" for c, a, w in zip(row, align, widths, strict=True)).rstrip()
        for row in cells
    ]
