"""Runs an original model once, and compares any number of candidates with it."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, Literal

from tfgopt._errors import InputError
from tfgopt._formatting import format_names
from tfgopt._options import VerifyOptions
from tfgopt._verification import samples
from tfgopt._verification.plan import Planner, TestCase
from tfgopt._verification.reference import Reference, record
from tfgopt._verification.reference_model import ReferenceModel, RunFailure, SubgraphRunner

if TYPE_CHECKING:
    from tfgopt._records import OutputComparison, Verification


def _compare_inputs(case: TestCase, candidate: SubgraphRunner, location: str) -> Iterator[str]:
    """A session converts what it is fed, so a run would not show these."""
    for key, feed in case.feeds.items():
        dtype = feed.candidate and candidate.find_input_dtype(feed.candidate)
        if dtype and dtype != feed.spec.dtype:
            yield f"the input '{key}'{location} is {dtype}, not {feed.spec.dtype}"


class Verifier:
    """`candidate` tells the interface. Those that are checked later must have the same."""

    def __init__(
        self, original: ReferenceModel, candidate: ReferenceModel, options: VerifyOptions
    ) -> None:
        self.original, self.seed, self.allow_unsafe = (
            original,
            options.seed,
            options.allow_unsafe_ops,
        )
        planner = Planner(original, candidate)
        cases = planner.plan(options)
        self.missing = planner.missing
        self._pass_inputs(cases, samples.read_data(options.data))
        # Both are checked for unsafe ops before either runs.
        programs = [
            (self._extract(original, case, "original"), self._extract(candidate, case, "candidate"))
            for case in cases
        ]
        self.references = []
        for case, (old, new) in zip(cases, programs, strict=True):
            used = {
                k
                for k, f in case.feeds.items()
                if f.original in old.feeds or f.candidate in new.feeds
            }
            self.references.append(record(case, old, used, self.seed))

    def _extract(
        self, reference_model: ReferenceModel, case: TestCase, role: str
    ) -> SubgraphRunner:
        tensors = {getattr(feed, role): feed.spec for feed in case.feeds.values()}
        feeds = {
            tensor: spec
            for tensor, spec in tensors.items()
            if tensor and reference_model.has(tensor)
        }
        fetches = [pair[role == "candidate"] for pair in case.outputs.values()]
        return SubgraphRunner(reference_model, feeds, fetches, self.allow_unsafe)

    def _pass_inputs(self, cases: list[TestCase], data: Mapping[str, Any]) -> None:
        feeds = [item for case in cases for item in case.feeds.items()]
        for name, value in data.items():
            named = [f for key, f in feeds if name == key or f.original in (name, f"{name}:0")]
            if not named:
                known = format_names(sorted({key for key, _ in feeds})) or "none"
                raise InputError(
                    f"the data has '{name}', which is no input; the inputs are {known}"
                )
            for feed in named:
                feed.value = samples.convert(name, value, feed.spec)

    def _compare_outputs(
        self, reference: Reference, program: SubgraphRunner, tolerance: float | None
    ) -> Iterator[OutputComparison]:
        actual = reference.run_all(program, "candidate")
        for i, name in enumerate(reference.case.outputs):
            if (sample := reference.results[0][i]) is None:
                continue
            difference = reference.compare(actual, i, tolerance)
            status: Literal["equal", "different", "random", "empty"]
            if not difference.problem:
                status = "equal" if reference.was_informative(i) else "empty"
            elif difference.in_values and not program.has_same_random_ops(reference.program):
                status = "random" if reference.is_random(i) else "different"
            else:
                status = "different"
            yield {
                "signature": reference.case.signature,
                "name": name,
                "dtype": "string" if sample.dtype == object else sample.dtype.name,
                "shape": list(sample.shape),
                "status": status,
                "error": difference.error,
                "tolerance": difference.tolerance,
                "problem": difference.problem if status == "different" else None,
            }

    def check(self, candidate: ReferenceModel, tolerance: float | None = None) -> Verification:
        outputs: list[OutputComparison] = []
        problems = list(self.missing)
        for reference in self.references:
            signature = reference.case.signature
            location = f" of the signature '{signature}'" if signature else ""
            try:
                program = self._extract(candidate, reference.case, "candidate")
                problems += _compare_inputs(reference.case, program, location)
                comparisons = list(self._compare_outputs(reference, program, tolerance))
            except RunFailure as failure:
                problems.append(f"a run{location} fails in TensorFlow: {failure}")
                continue
            problems += [
                f"'{o['name']}'{location} {o['problem']}" for o in comparisons if o["problem"]
            ]
            outputs += comparisons
        return {
            "equal": not problems,
            "problems": problems,
            "outputs": outputs,
            "runs": sum(len(reference.inputs) for reference in self.references),
            "seed": self.seed,
        }
