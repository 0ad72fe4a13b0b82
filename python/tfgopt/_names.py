"""The forms of an edge's name: `x`, `x:1` and `^x`."""


def node_name(tensor: str) -> str:
    return tensor.removeprefix("^").partition(":")[0]


def tensor_name(name: str) -> str:
    """`x:0` for `x`, so that two names of one tensor are equal."""
    return name if ":" in name or name.startswith("^") else f"{name}:0"
