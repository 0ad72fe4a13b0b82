"""Renders the page of each dialect, and the table of op traits."""

import re
from collections.abc import Iterator

from tools.reference.markdown import format_code, format_table
from tools.reference.records import Record, Records, get_documentation

DIALECT_FILES = {
    "dtensor": ["DTensor/DTensorDialect.td"],
    "tf": ["TF/TFAllOps.td"],
    "tf_executor": ["TFExecutor/TFExecutorOps.td"],
    "tf_type": ["TFType/TFTypeTypes.td", "TFType/TFTypeAttributes.td"],
    "tfg": ["TFG/TFGPython.td"],
}


def describe_fields(records: Records, op: Record) -> Iterator[list[str]]:
    for field, role in (("arguments", "operand"), ("results", "result"), ("regions", "region")):
        for reference, name in op[field]["args"]:
            constraint = records[reference]
            constraint = (
                records[constraint["constraint"]] if "constraint" in constraint else constraint
            )
            kind = role
            if "Attr" in constraint["!superclasses"]:
                is_optional = constraint["isOptional"] or constraint["defaultValue"]
                kind = "optional attribute" if is_optional else "attribute"
            while not constraint["summary"] and constraint.get("baseAttr"):
                constraint = records[constraint["baseAttr"]]
            yield [format_code(name), kind, "" if role == "region" else constraint["summary"]]


def summarize_fields(records: Records, op: Record) -> list[str]:
    columns: dict[str, list[str]] = {"operand": [], "attribute": [], "result": []}
    for name, kind, type_ in describe_fields(records, op):
        text = f"{name}..." if type_.startswith("variadic") else name
        columns[kind.split()[-1]].append(f"[{text}]" if kind.startswith("optional") else text)
    return [format_code(f"tf.{op['opName']}"), *map(", ".join, columns.values())]


def render_dialect(name: str) -> Iterator[str]:
    records = Records(*DIALECT_FILES[name])

    def get_members(cls: str, field: str) -> list[Record]:
        return [each for each in records.get_instances(cls) if records[each[field]]["name"] == name]

    yield f"# The `{name}` dialect"
    yield from get_documentation(
        next(each for each in records.get_instances("Dialect") if each["name"] == name)
    )

    variants: dict[tuple[str, ...], list[str]] = {}
    plain = []
    for op in sorted(get_members("Op", "opDialect"), key=lambda op: op["opName"]):
        if "TF_RecordOp" in op["!superclasses"]:
            plain.append(summarize_fields(records, op))
            continue
        fields = format_table(["Name", "Kind", "Type"], describe_fields(records, op))
        variants.setdefault((*get_documentation(op), fields), []).append(f"{name}.{op['opName']}")
    sections = {"Ops": [(format_code(*names), *text) for text, names in variants.items()]}
    for title, cls, sigil in (("Types", "TypeDef", "!"), ("Attributes", "AttrDef", "#")):
        sections[title] = [
            (
                format_code(
                    f"{sigil}{name}.{each['mnemonic'] or each['typeName'].partition('.')[2]}"
                ),
                *get_documentation(each),
            )
            for each in get_members(cls, "dialect")
        ]
    for title, entries in sections.items():
        if entries:
            yield f"## {title}"
        for heading, *text in entries:
            yield from (f"### {heading}", *text)
    if plain:
        yield "## Ops that follow their signature"
        yield "Each means what it does in TensorFlow. An attribute in brackets may be left out."
        yield format_table(["Op", "Operands", "Attributes", "Results"], plain)


def render_op_traits() -> Iterator[str]:
    records = Records("registry/OpSemantics.td")
    patterns = {each["!name"]: each["pattern"] for each in records.get_instances("Family")}

    def format_row(op: Record) -> list[str]:
        traits = [trait["def"] for trait in op["traitList"]]
        traits += [name for name, pattern in patterns.items() if re.search(pattern, op["Name"])]
        functions = (
            "" if op[field] == "nullptr" else "Yes" for field in ("ShapeFunction", "Kernel")
        )
        return [format_code(op["Name"]), *functions, ", ".join(traits)]

    yield "# What the optimizer knows of each op"
    yield (
        "The table says whether tfgopt infers an op's shapes, whether it can fold the op, and\n"
        "which [traits](../../dialects/registry/OpTraits.td) passes may assume.\n"
        "Any other op is kept, and is taken to have unknown effects."
    )
    yield format_table(
        ["Op", "Shapes", "Folds", "Traits"], map(format_row, records.get_instances("TFOp"))
    )
    yield "## Traits by name"
    yield "An op has these traits if its name matches, even if it is not in the table above."
    yield format_table(
        ["Trait", "Regular expression"],
        ([name, format_code(pattern)] for name, pattern in patterns.items()),
    )
