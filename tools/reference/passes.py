"""Renders the page of passes and rules."""

from collections.abc import Iterator

from tools.reference.markdown import format_code, format_table
from tools.reference.records import Record, Records, get_documentation

PASS_FILES = ("TFG/Transforms/Passes.td", "TF/TFPasses.td")
#: The type aliases that each example may use. test_pass_examples.py defines them.
TYPE_ALIASES = {
    **{f"!{dtype}": f"tensor<*x{dtype}>" for dtype in ("f32", "i1", "i32", "i64")},
    **{f"!{dtype}": f"tensor<*x!tf_type.{dtype}>" for dtype in ("resource", "variant")},
    "!control": "!tf_type.control",
}

INTRODUCTION = """\
Each pass is a flag of `tfg-opt`, and a name for `--passes` and for pipelines in Python,
where options go in braces: `tfg-simplify{fast-math skip=cse}`.
[The optimizer](../optimizer.md) describes the pipeline `tfg-optimize`.

Any node of a `tfg.graph` may be fetched. So most passes that simplify or remove nodes change only
functions that are not generic: run `tfg-lift-graph-to-func` first to apply them to the graph.

`--skip` takes the passes and rules that have Yes in that column, with or without `tfg-`.
Skipping a pass skips its rules. In a rule, `a`, `b`, `c` and `W` are constants."""

EXAMPLE_FORMAT = """\
Each example is a diff of the [IR](../ir.md), which a test runs: `-` lines are only in the
input, and `+` lines only in the output. Nodes outside any function are the body of a
`tfg.graph`. `%y:2` defines a node's output `%y` and its control token `%y#1`. The input omits
attributes that the pass does not need, such as `T`, and `dense_resource<__elided__>` in it stands
for the values 0, 1, 2 and so on. These type aliases apply:"""


def format_skippable(step: Record) -> str:
    return "Yes" if step.get("isSkippable") else ""


def get_line_number(record: Record) -> int:
    return int(record["!locs"][0].rpartition(":")[2])


def format_option(option: Record) -> list[str]:
    default = option["defaultValue"].strip('"')
    return [format_code(option["argument"]), default, " ".join(option["description"].split())]


def render_passes() -> Iterator[str]:
    records = Records(*PASS_FILES)
    passes = sorted(records.get_instances("PassBase"), key=lambda each: each["argument"])
    rules = sorted(records.get_instances("TFG_Rule"), key=get_line_number)
    other_names = [
        step["Name"]
        for step in records.get_instances("TFG_Step")
        if step["isSkippable"] and step not in passes and step not in rules
    ]

    yield from ("# Passes", INTRODUCTION)
    yield f"`--skip` also takes {format_code(*other_names)}, which is neither a pass nor a rule."
    yield format_table(
        ["Pass", "Summary", "`--skip`"],
        (
            [
                f"[`{each['argument']}`](#{each['argument']})",
                each["summary"],
                format_skippable(each),
            ]
            for each in passes
        ),
    )
    yield EXAMPLE_FORMAT
    yield "\n".join(["```mlir", *map(" = ".join, TYPE_ALIASES.items()), "```"])
    for each in passes:
        yield from (f"## `{each['argument']}`", *get_documentation(each))
        yield format_table(
            ["Option", "Default", "Meaning"],
            (format_option(records[option]) for option in each["options"]),
        )
        yield format_table(
            ["Rule", "Rewrite", "`--skip`"],
            (
                [format_code(rule["Name"]), rule["summary"], format_skippable(rule)]
                for rule in rules
                if rule["parent"] == each["!name"]
            ),
        )
