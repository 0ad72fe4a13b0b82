"""A skipped pass or rule runs nowhere in the pipeline, not even while variables are frozen."""

import pytest
import tensorflow as tf
import tfgopt
from differential.model_cases import generate_model_case
from tfgopt import _core
from tfgopt._model import open_model
from tfgopt._optimizer import optimize
from tfgopt._options import OptimizeOptions

# Skipping `lowering-marks` adds a pass; drop-lowering-marks.mlir tests that.
NAMES = {step["name"] for step in _core.get_steps() if step["is_skippable"]} - {
    "tfg-lowering-marks"
}


def list_steps(source, options):
    """Returns the names of the passes that run and of the rules that apply."""
    trace = optimize(open_model(source), options, records_trace=True).trace
    return {name for cost in trace["passes"] for name in (cost["name"], *cost["rules"])}


@pytest.fixture(scope="module")
def graphs():
    """For each name, a random graph and options with which that step runs."""
    found = {}
    for seed in range(1000):
        case, _ = generate_model_case(seed)
        data = case.graph.SerializeToString()
        options = OptimizeOptions(
            inputs=tuple(case.inputs), outputs=tuple(case.outputs), fast_math=True
        )
        found = dict.fromkeys(list_steps(data, options), (data, options)) | found
        if found.keys() >= NAMES:
            break
    return found


@pytest.fixture(scope="module")
def saved_model(tmp_path_factory):
    """Variables that are read in equal functions, a branch and a loop."""
    module = tf.Module()
    module.weights, module.is_training = tf.Variable([1.0, 2.0]), tf.Variable(False)
    first, second = (tf.function(lambda x: x * (module.weights + 1)) for _ in range(2))

    @tf.function(input_signature=[tf.TensorSpec([2])])
    def serve(x):
        x = tf.cond(module.is_training, lambda: first(x), lambda: second(x))
        return tf.while_loop(lambda x: x[0] < 9, lambda x: [first(x) + second(x)], [x])[0]

    directory = tmp_path_factory.mktemp("saved_model")
    tf.saved_model.save(module, directory, {"serving_default": serve})
    return tfgopt.load(directory)


@pytest.mark.parametrize("name", sorted(NAMES))
def test_a_skipped_step_does_not_run(graphs, saved_model, name):
    data, options = graphs[name]
    for form in ("functional", "v1", "keep"):
        assert name not in list_steps(data, options._replace(skip=(name,), control_flow=form))
        assert name not in list_steps(saved_model, OptimizeOptions(skip=(name,), control_flow=form))


def test_freezing_runs_the_function_passes_unless_they_are_skipped(saved_model):
    steps = {"tfg-freeze-variables", "tfg-merge-functions", "tfg-trim-signatures"}
    assert steps <= list_steps(saved_model, OptimizeOptions())
    skipped = ("tfg-simplify", "tfg-merge-functions", "tfg-trim-signatures")
    assert steps & list_steps(saved_model, OptimizeOptions(skip=skipped)) == {
        "tfg-freeze-variables"
    }
