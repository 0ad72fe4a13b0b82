"""Renders the page of the Python API and the `--json` schemas."""

import ast
import inspect
import re
import sys
import textwrap
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

import tfgopt
from tfgopt import _options, _records

from tools.reference.markdown import format_code, format_table

#: The members of `Model` that are public. The others are for tfgopt's own modules.
MODEL_MEMBERS = ("checkpoint", "tags", "signatures", "summarize", "to_bytes", "save")
#: The records that a command prints or a function returns. Those in their fields follow them.
RESULT_RECORDS = ("OptimizationReport", "ModelInfo", "Verification", "Summary")
FIELD_HEADER = ("Field", "Type", "Meaning")

JSON_INTRODUCTION = """\
`--json` prints these objects, and the functions return them as dicts. In JSON, a tuple is an
array and None is `null`. A `NotRequired` field may be absent. `tfgopt convert` prints `model`,
`output` and `bytes`, and `tfgopt view` prints `model` and `url`. A command that fails prints
`error`, with the fields of `Verification` if outputs differ."""


class Field(NamedTuple):
    name: str
    type: str
    comment: str

    def format_row(self) -> list[str]:
        return [format_code(self.name), format_code(self.type), self.comment]


class SourceFile:
    """The syntax tree and comments of an imported module."""

    def __init__(self, module_name: str) -> None:
        text = inspect.getsource(sys.modules[module_name])
        self.lines = text.splitlines()
        self.tree = ast.parse(text)
        self.classes = {n.name: n for n in ast.walk(self.tree) if isinstance(n, ast.ClassDef)}

    def get_comment(self, node: ast.stmt) -> str:
        """Returns the `#:` comment above `node`."""
        preceding = (line.strip() for line in reversed(self.lines[: node.lineno - 1]))
        comment = list(takewhile(lambda line: line.startswith("#:"), preceding))
        return " ".join(line.removeprefix("#: ") for line in reversed(comment))

    def get_fields(self, class_name: str) -> Iterator[Field]:
        """Yields the attributes of a class, after those of its bases in this file."""
        definition = self.classes[class_name]
        for base in map(ast.unparse, definition.bases):
            if base in self.classes:
                yield from self.get_fields(base)
        for member in definition.body:
            is_constructor = isinstance(member, ast.FunctionDef) and member.name == "__init__"
            for node in ast.iter_child_nodes(member) if is_constructor else [member]:
                if isinstance(node, ast.AnnAssign):
                    name, annotation = ast.unparse(node.target), ast.unparse(node.annotation)
                elif isinstance(node, ast.Assign) and self.get_comment(node):
                    name, annotation = ast.unparse(node.targets[0]), ""
                else:
                    continue
                yield Field(name.removeprefix("self."), annotation, self.get_comment(node))

    def get_record(self, name: str) -> tuple[str, list[Field]]:
        """Returns the documentation and fields of a TypedDict, in class or call syntax."""
        if name in self.classes:
            return ast.get_docstring(self.classes[name]) or "", list(self.get_fields(name))
        for node in self.tree.body:
            match node:
                case ast.Assign([ast.Name(target)], ast.Call(args=[_, ast.Dict(keys, values)])) if (
                    target == name
                ):
                    return self.get_comment(node), [
                        Field(ast.literal_eval(key), ast.unparse(value), "")
                        for key, value in zip(keys, values, strict=True)
                        if key
                    ]
        raise LookupError(f"no TypedDict is named {name!r}")

    def get_type_aliases(self) -> dict[str, str]:
        nodes = (node for node in self.tree.body if isinstance(node, ast.TypeAlias))
        return {node.name.id: ast.unparse(node) for node in nodes}


def format_python(code: str) -> str:
    return f"```python\n{code}\n```"


def format_signature(function: ast.FunctionDef) -> str:
    """Returns the signature without `self`, with a line for each parameter if it is long."""
    parameters = re.sub(r"^self(, )?", "", ast.unparse(function.args)).replace("=", " = ")
    result = f" -> {ast.unparse(function.returns)}" if function.returns else ""
    if len(function.name + parameters + result) > 90:
        # A comma inside brackets is not followed by a parameter's name and colon.
        lines = re.split(r", (?=\*|\w+:)", parameters)
        parameters = "\n" + "".join(f"    {line},\n" for line in lines)
    return f"def {function.name}({parameters}){result}"


def render_docstring(node: ast.FunctionDef | ast.ClassDef) -> Iterator[str]:
    """Yields the paragraphs, with `Args:` as a table and indented ones as code."""
    text, _, arguments = (ast.get_docstring(node) or "").partition("\n\nArgs:\n")
    for index, part in enumerate(re.split(r"((?:\n\n {4}.*(?:\n {4}.*)*)+)", text)):
        yield format_python(textwrap.dedent(part).strip()) if index % 2 else part.strip()
    entries = re.findall(r"^ {4}(\w+): (.*(?:\n {8}.*)*)", arguments, re.MULTILINE)
    yield format_table(
        ["Parameter", "Meaning"],
        ([format_code(name), " ".join(meaning.split())] for name, meaning in entries),
    )


def render_function(function: ast.FunctionDef, heading: str) -> Iterator[str]:
    yield from (heading, format_python(format_signature(function)))
    yield from render_docstring(function)


def render_class(source: SourceFile, name: str) -> Iterator[str]:
    def is_public(member: str) -> bool:
        return member in MODEL_MEMBERS if name == "Model" else not member.startswith("_")

    fields = [field for field in source.get_fields(name) if is_public(field.name)]
    methods = []
    for node in source.classes[name].body:
        if not isinstance(node, ast.FunctionDef) or not is_public(node.name):
            continue
        if "property" in map(ast.unparse, node.decorator_list) and node.returns:
            fields.append(
                Field(node.name, ast.unparse(node.returns), ast.get_docstring(node) or "")
            )
        else:
            methods.append(node)
    yield f"### `{name}`"
    yield from render_docstring(source.classes[name])
    yield format_table(FIELD_HEADER, map(Field.format_row, fields))
    for method in methods:
        yield from render_function(method, f"#### `{name}.{method.name}`")


def format_keywords(options: type, keywords_class: str) -> str:
    """Returns a table of the fields of `options`, with their types from `keywords_class`."""
    types = {f.name: f.type for f in SourceFile(_options.__name__).get_fields(keywords_class)}
    rows = []
    for name, flag in _options.get_flags(options):
        keyword = flag.keyword or name
        values = map(repr, flag.choices) if flag.choices else [types[keyword]]
        flag_name = "--" + (flag.flag or keyword).replace("_", "-")
        rows.append([format_code(keyword), format_code(flag_name), format_code(*values), flag.help])
    return format_table(["Keyword", "Flag", "Value", "Meaning"], rows)


def render_schemas() -> Iterator[str]:
    source = SourceFile(_records.__name__)
    yield from ("## JSON results", JSON_INTRODUCTION)
    yield format_python("\n".join(source.get_type_aliases().values()))
    names = list(RESULT_RECORDS)
    for name in names:  # The loop appends the records that it finds in fields.
        documentation, fields = source.get_record(name)
        yield from (f"### `{name}`", documentation)
        yield format_table(FIELD_HEADER, map(Field.format_row, fields))
        for word in re.findall(r"\w+", " ".join(field.type for field in fields)):
            if hasattr(getattr(_records, word, None), "__required_keys__") and word not in names:
                names.append(word)


def render_api() -> Iterator[str]:
    functions: list[str] = []
    classes: list[str] = []
    errors = []
    for name in tfgopt.__all__:
        value = getattr(tfgopt, name)
        source = SourceFile(value.__module__)
        if not isinstance(value, type):
            # The implementation follows any overloads.
            definitions = {n.name: n for n in source.tree.body if isinstance(n, ast.FunctionDef)}
            functions += render_function(definitions[name], f"### `{name}`")
        elif issubclass(value, Exception):
            bases = format_code(*(base.__name__ for base in value.__bases__))
            errors.append([format_code(name), bases, value.__doc__ or ""])
        else:
            classes += render_class(source, name)
    aliases = SourceFile(_options.__name__).get_type_aliases()
    aliases |= SourceFile("tfgopt._graph").get_type_aliases()

    yield "# Python API and JSON results"
    yield "These are the names that `tfgopt` exports. [Usage](../usage.md) has examples."
    yield "In these aliases, `Data` is any bytes-like object and `Message` any protobuf message:"
    yield format_python("\n".join(aliases[name] for name in ("PathLike", "Source", "Names")))
    yield from ("## Functions", *functions)
    yield from ("## Options", "None leaves an option at its default.")
    yield "### Keywords of `optimize`"
    yield format_keywords(_options.OptimizeOptions, "OptimizeKeywords")
    yield "### Keywords of `verify`"
    yield format_keywords(_options.VerifyOptions, "VerifyKeywords")
    yield from ("## Classes", *classes)
    yield from ("## Errors", format_table(["Error", "Bases", "Meaning"], errors))
    yield from render_schemas()
