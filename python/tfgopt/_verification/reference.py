"""Finds inputs that the original model accepts, and records what it gives for them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from tfgopt._errors import InputError
from tfgopt._verification import samples
from tfgopt._verification.compare import TOLERANCES, Difference, compare, is_informative
from tfgopt._verification.encodings import find_encoder
from tfgopt._verification.plan import TestCase
from tfgopt._verification.reference_model import RunFailure, SubgraphRunner, Timeout
from tfgopt._verification.samples import Array, InputConfig

WANTED_RUNS = 3
# Floats near 1 reach no clipping, such as Relu6's, so two more runs multiply those of the
# first and the last usual run by these. Their signs stay, since a model may be particular there.
LARGE_SCALES = (32, 256)
# Large inputs can amplify rounding past the tolerance. To measure that, they are perturbed by
# this share of their dtype's tolerance, and this many times the effect is forgiven.
NUDGE, NUDGE_MARGIN = 0.1, 10
# What TensorFlow says of a ref variable and of a resource variable that were never set.
NO_VALUE = "uninitialized value|Could not find variable"
Results = list[Array | None]


@dataclass
class Reference:
    """What the original does in one case."""

    case: TestCase
    program: SubgraphRunner
    inputs: list[dict[str, Array]] = field(default_factory=list)
    results: list[Results] = field(default_factory=list)
    # How many of the runs, from the first, have inputs of the usual size. The others' are large.
    usual_runs: int = 0
    # The keys of the inputs that are large there.
    enlarged: set[str] = field(default_factory=set)

    def run_all(self, program: SubgraphRunner, role: str, random_seed: int = 1) -> list[Results]:
        with program.start(random_seed) as session:
            return [
                program.run(session, _bind(self.case, role, fixed_values))
                for fixed_values in self.inputs
            ]

    def was_informative(self, output: int) -> bool:
        values = [results[output] for results in self.results[: self.usual_runs]]
        return any(value is None or is_informative(value) for value in values)

    @cached_property
    def _reseeded_results(self) -> list[list[Results]]:
        seeds = (2, 3, 4) if self.program.unseeded else ()
        return [self.run_all(self.program, "original", seed) for seed in seeds]

    def is_random(self, output: int) -> bool:
        return any(
            _find_largest_difference(self.results, other, output, None).problem
            for other in self._reseeded_results
        )

    @cached_property
    def _perturbed_results(self) -> list[list[Results]]:
        """The results with the large inputs moved a little, to either side."""
        usual, large = self.inputs[: self.usual_runs], self.inputs[self.usual_runs :]
        moved = (
            usual + [_perturb_values(v, self.enlarged, sign) for v in large] for sign in (1, -1)
        )
        return [replace(self, inputs=inputs).run_all(self.program, "original") for inputs in moved]

    def _is_rounding(self, run: int, output: int, difference: Difference) -> bool:
        try:
            moves = [
                _find_largest_difference([self.results[run]], [r[run]], output, None)
                for r in self._perturbed_results
            ]
        except RunFailure:  # The original is on the verge of refusing these inputs.
            return True
        return any(difference.error <= NUDGE_MARGIN * move.error for move in moves)

    def compare(self, actual: list[Results], output: int, tolerance: float | None) -> Difference:
        """The worst difference in the usual runs, unless only a large one has a problem."""
        count = self.usual_runs
        usual = _find_largest_difference(self.results[:count], actual[:count], output, tolerance)
        for run in range(count, count if usual.problem else len(actual)):
            expected, actual_value = self.results[run][output], actual[run][output]
            if (
                expected is None
                or actual_value is None
                or not _is_within_range(expected, tolerance)
            ):
                continue
            large = compare(expected, actual_value, tolerance)
            if large.problem and not self._is_rounding(run, output, large):
                return replace(large, problem=f"{large.problem} (with large inputs)")
        return usual


def _is_within_range(expected: Array, tolerance: float | None) -> bool:
    """Large inputs prove nothing once they overflow, or of a model that only approximates."""
    default = TOLERANCES.get(expected.dtype.name, 0.0)
    return (tolerance or 0) <= default and (not default or bool(np.isfinite(expected).all()))


def _scale(value: Array, factor: Array | float) -> Array:
    return np.asarray(value * factor).astype(value.dtype)


def _perturb_values(values: dict[str, Array], keys: set[str], sign: int) -> dict[str, Array]:
    random = np.random.default_rng(0)

    def perturb_inputs(value: Array) -> Array:
        step = sign * NUDGE * TOLERANCES[value.dtype.name]
        return _scale(value, 1 + step * random.uniform(0, 2, value.shape))

    return {key: perturb_inputs(value) if key in keys else value for key, value in values.items()}


def _bind(case: TestCase, role: str, values: Mapping[str, Array]) -> dict[str, Array]:
    return {getattr(case.feeds[key], role): value for key, value in values.items()}


def _find_largest_difference(
    expected: list[Results], actual: list[Results], output: int, tolerance: float | None
) -> Difference:
    pairs = [
        (expected_value[output], actual_value[output])
        for expected_value, actual_value in zip(expected, actual, strict=True)
    ]
    differences = [compare(a, b, tolerance) for a, b in pairs if a is not None and b is not None]
    return max(differences, key=lambda d: (not d.in_values, d.error), default=Difference(0, 0))


class Sampler:
    """Makes values for those of the inputs `used` that the user gave none for."""

    def __init__(self, case: TestCase, program: SubgraphRunner, used: set[str], seed: int) -> None:
        feeds = {key: feed for key, feed in case.feeds.items() if key in used}
        self.fixed_values = {
            key: feed.value for key, feed in feeds.items() if feed.value is not None
        }
        self.rest = {key: feed.spec for key, feed in feeds.items() if key not in self.fixed_values}
        self.has_one_sample = not self.rest or (
            bool(self.fixed_values) and all(spec.optional for spec in self.rest.values())
        )
        self.batches = [
            len(value)
            for key, value in self.fixed_values.items()
            if value.ndim and (feeds[key].spec.shape or [None])[0] is None
        ]
        self.random = np.random.default_rng(seed)
        self.encode = find_encoder(program.graph)

    def make(self, config: InputConfig) -> dict[str, Array]:
        if self.batches:
            config = replace(config, batch=self.batches[0])
        return self.fixed_values | {
            key: samples.generate(key, spec, config, self.random, self.encode)
            for key, spec in self.rest.items()
            if config.feeds_optional or not spec.optional
        }

    def choose_to_enlarge(self, values: dict[str, Array]) -> list[str]:
        """The seeded floats. Beside an array, a scalar tends to be a setting, such as a rate."""
        floats = [k for k in values if k in self.rest and values[k].dtype.name in TOLERANCES]
        return [key for key in floats if values[key].ndim] or floats


def _collect_large(reference: Reference, sampler: Sampler, session: Any) -> list[str]:
    """Adds runs with large inputs. Returns the errors of the runs that failed."""
    errors = []
    for usual, scale in zip((reference.inputs[0], reference.inputs[-1]), LARGE_SCALES, strict=True):
        if keys := sampler.choose_to_enlarge(usual):
            values = usual | {key: _scale(usual[key], scale) for key in keys}
            bound = _bind(reference.case, "original", values)
            try:
                reference.results.append(reference.program.run(session, bound))
            except RunFailure as failure:
                errors.append(str(failure))
                break
            reference.inputs.append(values)
            reference.enlarged.update(keys)
    return errors


def _collect(reference: Reference, sampler: Sampler) -> list[str]:
    """Adds runs to `reference`. Returns the errors of other inputs, most specific first."""
    case, program = reference.case, reference.program
    errors: list[str] = []
    accepted: list[InputConfig] = []
    timeouts = 0
    with program.start() as session:
        for config in samples.propose_input_configs(errors, accepted):
            values = sampler.make(config)
            bound, index = _bind(case, "original", values), len(errors)
            try:
                if any(case.feeds[key].spec.shape is None for key in values):
                    program.check_shapes(bound)
                    index = 0
                reference.results.append(program.run(session, bound))
                reference.inputs.append(values)
                reference.usual_runs += 1
                accepted.append(config)
            except RunFailure as failure:
                errors.insert(index, str(failure))
                timeouts += isinstance(failure, Timeout)
                # A negative count can make a loop endless, so one is forgiven.
                if timeouts > 1:
                    break
            informs = all(map(reference.was_informative, range(len(case.outputs))))
            if sampler.has_one_sample or (len(accepted) >= WANTED_RUNS and informs):
                break
        if accepted:
            errors += _collect_large(reference, sampler, session)
    return errors


def record(case: TestCase, program: SubgraphRunner, used: set[str], seed: int) -> Reference:
    reference, name = Reference(case, program), program.reference_model.name
    try:
        errors = _collect(reference, Sampler(case, program, used, seed))
        if reference.inputs and errors:
            # A run that failed may have drawn numbers or changed a variable first.
            reference.results = reference.run_all(program, "original")
    except RunFailure as failure:
        raise InputError(f"{name}: TensorFlow cannot load it: {failure}") from None
    if not reference.inputs:
        what = f"its signature '{case.signature}'" if case.signature else "it"
        advice = ""
        if not program.reference_model.model.checkpoint and re.search(NO_VALUE, errors[0]):
            advice = "\n  give the values of its variables with --checkpoint"
        elif used:
            advice = "\n  give inputs that it accepts with --data, --input-shape or --set"
        raise InputError(f"{name}: TensorFlow cannot run {what}: {errors[0]}{advice}")
    return reference
