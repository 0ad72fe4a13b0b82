"""Decides which tensors of two models to feed and to compare."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from tfgopt._errors import InputError
from tfgopt._formatting import format_names
from tfgopt._names import node_name, tensor_name
from tfgopt._options import VerifyOptions
from tfgopt._signature import Signature, TensorSpec
from tfgopt._verification.reference_model import ReferenceModel
from tfgopt._verification.samples import Array, Shape, Spec, convert

if TYPE_CHECKING:
    from tfgopt._records import Inspection

SPARSE_PARTS = ("indices", "values", "dense_shape")


@dataclass
class Feed:
    """A value for both models. Its tensor is None in a model that does not take it."""

    original: str | None
    candidate: str | None
    spec: Spec
    value: Array | None = None


@dataclass
class TestCase:
    """One signature, or the whole of a graph. Outputs are pairs of tensors, like feeds."""

    signature: str | None
    feeds: dict[str, Feed] = field(default_factory=dict)
    outputs: dict[str, tuple[str, str]] = field(default_factory=dict)


def _inspect(reference_model: ReferenceModel, tensors: Iterable[str]) -> Inspection:
    try:
        return reference_model.model.graph.inspect(list(tensors))
    except InputError as error:
        raise InputError(f"{reference_model.name}: {error}") from None


def _find_specs(reference_model: ReferenceModel, tensors: Iterable[str]) -> dict[str, Spec]:
    names = list(tensors)
    found = _inspect(reference_model, names)["outputs"] if names else []
    return {
        name: Spec(t["dtype"], reference_model.find_noted_shape(name)).refine(t["shape"])
        for name, t in zip(names, found, strict=True)
    }


def _flatten(specs: Mapping[str, TensorSpec]) -> Iterator[tuple[str, str, str, Shape]]:
    """The key, tensor, role and declared shape of each part of a signature's tensors."""
    for key, spec in specs.items():
        for i, name in enumerate(map(tensor_name, spec.names)):
            if spec.kind == "dense":
                yield key, name, "", spec.shape
            elif spec.kind == "sparse":
                part = SPARSE_PARTS[i]
                role, shape = ("", (None,)) if part == "values" else (part, spec.shape)
                yield f"{key}.{part}", name, role, shape
            else:
                yield f"{key}.{i}", name, "row_splits" if i else "", None


def _tensors(specs: Mapping[str, TensorSpec]) -> dict[str, str]:
    return {key: name for key, name, _, _ in _flatten(specs)}


def _parse_value(text: str, dtype: str) -> object:
    """As `--set` reads it."""
    if dtype == "string" and not text.startswith(("[", '"')):
        return text
    for parse in (json.loads, float):
        try:
            return parse(text.lower() if dtype == "bool" else text)
        except ValueError:
            continue
    return text


class Planner:
    def __init__(self, original: ReferenceModel, candidate: ReferenceModel) -> None:
        self.original, self.candidate = original, candidate
        # What the original offers and the candidate does not.
        self.missing: list[str] = []

    def plan(self, options: VerifyOptions) -> list[TestCase]:
        inputs, outputs = list(options.inputs), list(options.outputs)
        constant_inputs = {
            t: text for n, text in options.constant_inputs for t in self._find_inputs(n)
        }
        signatures = self.original.model.signatures
        if signatures and not (inputs or outputs):
            cases = [c for name in signatures if (c := self._plan_signature(name, constant_inputs))]
        else:
            inputs = [tensor for name in inputs for tensor in self._find_inputs(name)]
            cases = [self._plan_graph(inputs, self._choose_outputs(outputs))]
        for case in cases:
            self._set_values(case, constant_inputs)
        for name, sizes in options.input_shapes:
            self._set_shape(cases, name, sizes)
        return cases

    def _find_inputs(self, name: str) -> list[str]:
        return list(map(tensor_name, self.original.model.find_tensors(name, "inputs")))

    def _plan_signature(self, name: str, constant_inputs: Mapping[str, str]) -> TestCase | None:
        old: Signature = self.original.model.signatures[name]
        offered = self.candidate.model.signatures
        new = offered.get(name) if offered else old
        if new is None or not (
            offered or all(map(self.candidate.has, _tensors(old.outputs).values()))
        ):
            self.missing.append(f"the signature '{name}' is missing")
            return None
        case, new_inputs, new_outputs = TestCase(name), _tensors(new.inputs), _tensors(new.outputs)
        for key, tensor in _tensors(old.outputs).items():
            if key in new_outputs:
                case.outputs[key] = tensor, new_outputs[key]
            else:
                self.missing.append(f"the output '{key}' of the signature '{name}' is missing")

        new_inputs = {key: t for key, t in new_inputs.items() if self.candidate.has(t)}
        old_specs = _find_specs(self.original, _tensors(old.inputs).values())
        new_specs = _find_specs(self.candidate, new_inputs.values())
        for key, tensor, role, shape in _flatten(old.inputs):
            other = None if tensor in constant_inputs and not offered else new_inputs.get(key)
            if role:
                spec = Spec(old_specs[tensor].dtype, shape, role=role)
            else:
                # Some exporters declare every tensor a scalar.
                spec = Spec(old_specs[tensor].dtype, shape or None).refine(old_specs[tensor].shape)
                spec = spec.narrow(new_specs[other].shape if other else None)
            case.feeds[key] = Feed(tensor, other, spec)
        return case

    def _choose_outputs(self, requested_names: list[str]) -> dict[str, tuple[str, str]]:
        names = [
            tensor
            for name in requested_names
            for tensor in self.original.model.find_tensors(name, "outputs")
        ]
        signatures = self.candidate.model.signatures or self.original.model.signatures
        names = names or [t for s in signatures.values() for t in _tensors(s.outputs).values()]
        if not names and self.candidate.model.is_saved_model:
            raise InputError(
                f"{self.original.name}: has no signature, so name the tensors to compare with "
                "--outputs"
            )
        if not names:
            names = [t["name"] for t in _inspect(self.candidate, [])["outputs"]]
            if unknown := [name for name in names if not self.original.has(name)]:
                raise InputError(
                    f"{self.original.name}: lacks {format_names(unknown)}, which "
                    f"{self.candidate.name} gives; name the tensors to compare with --outputs"
                )
        if not names:
            raise InputError(f"{self.candidate.name}: has no outputs to compare")
        run_only = {name[1:] for name in names if name.startswith("^")}
        outputs = {}
        for tensor in _inspect(self.original, names)["outputs"]:
            name = tensor["name"]
            has_value = tensor["dtype"] not in ("unknown", "resource", "variant")
            fetch = (
                tensor_name(name) if has_value and name not in run_only else f"^{node_name(name)}"
            )
            if self.candidate.has(fetch):
                outputs[name] = fetch, fetch
            else:
                self.missing.append(f"the output '{name}' is missing")
        return outputs

    def _plan_graph(self, inputs: list[str], outputs: dict[str, tuple[str, str]]) -> TestCase:
        old, new = (
            {tensor_name(t["name"]): t for t in _inspect(reference_model, [])["inputs"]}
            for reference_model in (self.original, self.candidate)
        )
        required = [name for name, tensor in old.items() if not tensor["optional"]]
        paths = {*self.original.paths, *self.candidate.paths}
        names = [name for name in dict.fromkeys([*inputs, *new, *required]) if name not in paths]
        old_specs = _find_specs(
            self.original, (n for n in names if n in inputs or self.original.has(n))
        )
        new_specs = _find_specs(
            self.candidate,
            (n for n in names if n in new or (n in inputs and self.candidate.has(n))),
        )
        case = TestCase(None, outputs=outputs)
        for name in names:
            spec = old_specs.get(name) or new_specs[name]
            spec = spec.narrow(new_specs.get(name, spec).shape)
            optional = name not in inputs and all(
                name in known and known[name]["optional"] for known in (old, new)
            )
            case.feeds[name.removesuffix(":0")] = Feed(
                name if name in old_specs else None,
                name if name in new_specs else None,
                replace(spec, optional=optional),
            )
        return case

    def _set_values(self, case: TestCase, constant_inputs: Mapping[str, str]) -> None:
        by_tensor = {feed.original: feed for feed in case.feeds.values()}
        for tensor, spec in _find_specs(self.original, constant_inputs).items():
            if tensor not in by_tensor:
                by_tensor[tensor] = case.feeds[tensor] = Feed(tensor, None, spec)
            feed = by_tensor[tensor]
            feed.spec = replace(feed.spec, optional=False)
            value = _parse_value(constant_inputs[tensor], spec.dtype)
            feed.value = convert(tensor.removesuffix(":0"), value, feed.spec, fills=True)

    def _set_shape(self, cases: list[TestCase], name: str, sizes: Sequence[int | None]) -> None:
        tensors = self._find_inputs(name)
        feeds = [f for case in cases for f in case.feeds.values() if f.original in tensors]
        if not feeds:
            known = format_names(sorted({key for case in cases for key in case.feeds}))
            raise InputError(f"cannot set the shape of '{name}': the inputs are {known}")
        for feed in feeds:
            feed.spec = feed.spec.refine([None if size == -1 else size for size in sizes])
