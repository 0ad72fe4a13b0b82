import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import tensorflow as tf2
import tensorflow.compat.v1 as tf
import tfgopt
from commands import EXAMPLE, command
from formats import save
from graphs import graph_of, session
from passes.rule_cases import sample, table
from tensorflow.python.saved_model.loader_impl import parse_saved_model

pytestmark = pytest.mark.usefixtures("in_tmp_path")


def statuses(result):
    return [output["status"] for output in result["outputs"]]


@pytest.mark.parametrize("name", ["small.pb", "small.pbtxt", "small.mlir", "small.mlirbc"])
def test_an_optimized_model_agrees(name):
    done = command("optimize", EXAMPLE, "-o", name, "--outputs", "scores", "--verify")
    assert "Verified in TensorFlow: 1 output agrees" in done.stdout
    result = command("verify", EXAMPLE, name, "--json").json
    assert (result["equal"], result["runs"], statuses(result)) == (True, 5, ["equal"])
    assert result == tfgopt.verify(EXAMPLE, name)


@table(
    only_for_negatives=(tf.nn.relu, tf.identity, "is off by"),
    only_for_large_values=(tf.nn.relu, tf.nn.relu6, "is off by .* .with large inputs"),
    only_for_pixel_values=(lambda x: tf.nn.relu(x / 30), lambda x: tf.nn.relu6(x / 30), "off by"),
    slightly=(tf.identity, lambda x: x * 1.001, "is off by 0.001 of its largest value"),
    tiny_values=(lambda x: x * 1e-20, lambda x: x * 2e-20, "is off by 0.5"),
    beside_a_mask=(lambda x: x - [0, 0, 0, 1e9], lambda x: -x - [0, 0, 0, 1e9], "is off by 2"),
    after_a_draw=(
        lambda x: tf.nn.dropout(x, rate=0.5),
        lambda x: tf.nn.dropout(x, rate=0.4),
        "off",
    ),
    nan=(tf.sqrt, lambda x: tf.sqrt(tf.abs(x)), "not nan"),
    infinity=(lambda x: x / 0, lambda x: tf.abs(x) / 0, "is inf at .*not -inf"),
    dtype=(tf.identity, lambda x: tf.cast(x, tf.float64), r"is float64\[2, 4\], not float32"),
    shape=(tf.identity, lambda x: x[None], r"is float32\[1, 2, 4\], not float32\[2, 4\]"),
    integers=(lambda x: tf.argmax(x, 1), lambda x: tf.argmin(x, 1), "differs in . of . elements"),
    strings=(tf.as_string, lambda x: tf.as_string(-x), "differs in"),
    one_batch_size=(tf.identity, lambda x: tf.reshape(x, [2, 4]), "fails in TensorFlow: node 'Res"),
)
def test_a_difference_is_found(case):
    with pytest.raises(tfgopt.MismatchError, match=case[2]) as raised:
        tfgopt.verify(graph_of(case[0]), graph_of(case[1]))
    assert raised.value.result["equal"] is False


@table(
    dtype=({"dtype": tf.float64}, "the input 'x' is float64, not float32"),
    size=({"shape": [None, 5]}, r"Cannot feed value of shape \(2, 4\)"),
    rank=({"shape": [4]}, r"Cannot feed value of shape \(2, 4\)"),
)
def test_a_changed_input_is_a_difference(case):
    with pytest.raises(tfgopt.MismatchError, match=case[1]):
        tfgopt.verify(graph_of(tf.identity), graph_of(lambda x: tf.cast(x, tf.float32), **case[0]))


@table(
    sine=lambda y: tf.sin(3 * y),
    clipped=lambda y: tf.clip_by_value(3 * y, -1, 1),
    overflow=lambda y: tf.exp(y) - tf.exp(y / 2),
    refused=lambda y: tf.check_numerics(tf.exp(y), ""),
)
@pytest.mark.parametrize("seed", range(3))
def test_rounding_that_large_inputs_amplify_is_no_difference(case, seed):
    weights = sample(64, 512) / 2
    scaled = graph_of(lambda x: case(x @ weights * 0.7), [None, 64])
    folded = graph_of(lambda x: case(x @ (weights * 0.7)), [None, 64])
    assert statuses(tfgopt.verify(scaled, folded, seed=seed)) == ["equal"]


def test_an_approximation_need_not_hold_for_large_inputs():
    pair = graph_of(tf.nn.relu), graph_of(tf.nn.relu6)
    assert tfgopt.verify(*pair, tolerance=0.01)["equal"]
    with pytest.raises(tfgopt.MismatchError, match="with large inputs"):
        tfgopt.verify(*pair, tolerance=1e-6)


def test_random_ops_in_a_function_may_run_in_another_order():
    noise = tf2.function(lambda: tf.random.normal([4]))
    twice = graph_of(lambda x: x + noise() - noise())
    assert statuses(tfgopt.verify(twice, tfgopt.optimize(twice)))[0] in ("equal", "random")
    once, doubled = (graph_of(lambda x, k=k: x + k * noise()) for k in (1, 2))
    assert statuses(tfgopt.verify(once, doubled)) == ["random"]


def test_the_tolerance_and_the_seed():
    pair = graph_of(tf.identity), graph_of(lambda x: x + 0.01)
    results = [tfgopt.verify(*pair, tolerance=0.1, seed=seed) for seed in (1, 1, 2)]
    errors = [result["outputs"][0]["error"] for result in results]
    assert 0 < errors[0] == errors[1] != errors[2]


def test_the_users_data_finds_what_seeded_inputs_do_not():
    save(graph_of(tf.identity), "a.pb")
    save(graph_of(lambda x: tf.minimum(x, 1e4)), "b.pb")
    command("verify", "a.pb", "b.pb")
    np.savez("data.npz", x=np.full([5, 4], 2e4))
    done = command("verify", "a.pb", "b.pb", "--data", "data.npz", "--json", status=1)
    assert "it is 10000.0 at [0, 0], not 20000.0" in done.stderr
    assert (done.json["runs"], done.json["outputs"][0]["shape"]) == (1, [5, 4])


@table(
    name=({"z": [1.0]}, "the data has 'z', which is no input; the inputs are x"),
    dtype=({"x": [["a"] * 4]}, "the input 'x' is float32, but its value is <U1"),
    shape=({"x": [1.0]}, "TensorFlow cannot run it: Cannot feed value of shape (1,)"),
    pickle=({"x": np.array([{}])}, "data.npz: is not an .npz file of arrays"),
)
def test_bad_data(case):
    np.savez("data.npz", **case[0])
    model = save(graph_of(tf.identity), "a.pb")
    assert case[1] in command("verify", model, model, "--data", "data.npz", status=1).stderr


def parse(x):
    features = {"a": tf.FixedLenFeature([2], tf.float32), "b": tf.VarLenFeature(tf.int64)}
    parsed = tf.io.parse_example(x, features)
    return parsed["a"] * tf.cast(tf.size(parsed["b"].values), tf.float32)


@table(
    indices=(lambda i: tf.gather(sample(2, 3), i), [None], tf.int32),
    unknown_rank=(lambda x: tf.nn.conv2d(x, sample(3, 3, 1, 2), 1, "SAME"), None, tf.float32),
    unknown_size=(lambda x: x @ sample(123, 2), None, tf.float32),
    only_positives=(lambda x: tf.reduce_sum(tf.log(x)), [None, 99], tf.float32),
    examples=(parse, [None], tf.string),
    image=(lambda x: tf.cast(tf.io.decode_png(x, 3), tf.float32), [], tf.string),
    sound=(lambda x: tf.audio.decode_wav(x).audio, [], tf.string),
)
def test_inputs_are_found_for_a_particular_model(case):
    model, *spec = case
    original = graph_of(model, *spec)
    assert statuses(tfgopt.verify(original, original)) == ["equal"]
    with pytest.raises(tfgopt.MismatchError, match="off by"):
        tfgopt.verify(original, graph_of(lambda x: 2 * model(x), *spec))


@pytest.mark.parametrize("resource", [False, True])
def test_variables_without_values_need_a_checkpoint(resource):
    graph = graph_of(lambda x: x * tf.Variable(2.0, use_resource=resource))
    with pytest.raises(tfgopt.InputError, match="values of its variables with --checkpoint"):
        tfgopt.verify(graph, graph, outputs=["y"])


def test_inputs_that_make_a_loop_endless_are_replaced(monkeypatch):
    monkeypatch.setattr("tfgopt._verification.reference_model.TIMEOUT_MS", 1000)

    def count_down(x):
        return tf.while_loop(lambda n: tf.not_equal(n, 0), lambda n: n - 1, [tf.reduce_min(x)])

    graph = graph_of(count_down, [None, 8], tf.int64)
    assert tfgopt.verify(graph, graph)["runs"] == 3


def test_outputs_that_say_nothing_are_not_called_verified():
    model = save(graph_of(lambda x: x * np.nan), "a.pb")
    text = command("verify", model, model).stdout
    assert "Verified" not in text and "had no finite values in any run" in text
    command("optimize", model, "-o", "b.pb", "--verify", "--report", "page.html")
    assert "gave no values to compare" in Path("page.html").read_text()


def test_random_ops_draw_alike_and_hide_no_difference_elsewhere():
    def model(x, gain=1.0):
        tf.identity(x * gain, name="z")
        return tf.nn.dropout(x, rate=0.5)

    original = graph_of(model)
    assert statuses(tfgopt.verify(original, tfgopt.optimize(original))) == ["equal", "equal"]
    with pytest.raises(tfgopt.MismatchError, match="'z' is off"):
        tfgopt.verify(original, graph_of(lambda x: model(x, 2.0)))
    other_draws = graph_of(lambda x: tf.nn.dropout(x, rate=0.5, seed=7))
    assert statuses(tfgopt.verify(original, other_draws)) == ["random"]


def test_fed_tensors_and_constant_inputs():
    def model(x):
        _, half = tf.split(tf.py_func(abs, [x], tf.float32), 2, name="halves")
        half.set_shape([2, 4])
        gain = tf.placeholder_with_default(2.0, [], "gain")
        return tf.cond(tf.placeholder(tf.bool, [], "train"), lambda: -half, lambda: half * gain)

    save(graph_of(model), "a.pb")
    flags = "--inputs", "halves:1", "--outputs", "y", "--set", "train=False"
    command("optimize", "a.pb", "-o", "b.pb", *flags, "--verify")
    command("verify", "a.pb", "b.pb", *flags)
    assert "is off by" in command("verify", "a.pb", "b.pb", *flags[:4], status=1).stderr


def test_a_table_is_filled_first():
    def model(x):
        initializer = tf.lookup.KeyValueTensorInitializer(np.arange(3), sample(3))
        return tf.lookup.StaticHashTable(initializer, 0.0).lookup(x)

    tfgopt.optimize(graph_of(model, [None], tf.int64), outputs=["y"], verify=True)


def log_softmax(x):
    logits = tf.identity(-tf.negative(x) * (tf.constant(100.0) + 900.0))
    return tf.log(tf.nn.softmax(logits), name="log") + 0.0


def test_a_mismatch_names_the_pass_and_writes_nothing():
    save(graph_of(log_softmax), "model.pb")
    Path("out.pb").write_bytes(b"old")
    arguments = "optimize", "model.pb", "-o", "out.pb", "--verify", "--report", "page.html"
    done = command(*arguments, "--fast-math", "--json", status=1)
    assert "tfg-simplify-algebra, with the rule use-log-softmax at node 'log'" in done.stderr
    assert done.json["culprit"]["rule"] == "use-log-softmax"
    assert Path("out.pb").read_bytes() == b"old" and not Path("page.html").exists()
    command(*arguments, "--fast-math", "--skip", "use-log-softmax")


def test_smaller_weights_get_more_room_but_hide_no_wrong_rewrite():
    dense = graph_of(lambda x: x @ sample(4, 512))
    tfgopt.optimize(dense, weights="int8", verify=True)
    with pytest.raises(tfgopt.MismatchError, match="tfg-compress-weights, with the rule store-as"):
        tfgopt.optimize(dense, weights="int8", verify={"tolerance": 1e-4})
    cancels = graph_of(lambda x: (x + 1e5) - 1e5)
    with pytest.raises(tfgopt.MismatchError, match="regroup-constants"):
        tfgopt.optimize(cancels, weights="int8", fast_math=True, verify=True)


PLUGIN = """
import numpy as np, tfgopt

@tfgopt.register_pass("drop-relu")
class DropRelu(tfgopt.Rule):
    def pattern(self, op, x):
        return op.Relu(x)
    def rewrite(self, op, x):
        return x
"""


def test_a_plugins_pass_is_named_and_tensorflow_stays_quiet():
    Path("mine.py").write_text(PLUGIN)
    arguments = ["optimize", EXAMPLE, "-o", "out.pb", "--plugin", "mine.py", "--verify"]
    passes = ["--passes", "tfg-remove-identities,drop-relu,tfg-cse"]
    done = subprocess.run(["tfgopt", *arguments, *passes], capture_output=True, text=True)
    assert done.returncode == 1 and done.stderr.startswith("tfgopt: error: the optimized model")
    assert "the first pass that causes it is drop-relu" in done.stderr


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("raise ModuleNotFoundError(name='tensorflow')", "is not installed"),
        ("raise AttributeError('no\\n_tf_api_names')", "does not import (AttributeError: no _tf_"),
    ],
)
def test_without_tensorflow_one_line_gives_the_cause_and_remedy(source, cause):
    Path("tensorflow.py").write_text(source)
    arguments = ["-m", "tfgopt", "optimize", EXAMPLE, "-o", "out.pb", "--verify"]
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True)
    (line,) = done.stderr.splitlines()
    assert cause in line and "pip install '.[verify]'" in line
    assert done.returncode == 1 and not Path("out.pb").exists()


def test_options_of_verifying_need_verify():
    done = command("optimize", EXAMPLE, "-o", "out.pb", "--seed", "0", status=2)
    assert "--seed needs --verify" in done.stderr


def save_model(path, gain=1.0, keys=("dense", "words", "sparse", "ragged")):
    Path("words.txt").write_text("a\nthe\n1\n")
    module = tf2.Module()
    module.kernel, module.calls = tf2.Variable(sample(4, 2) * gain), tf2.Variable(0.0)
    words = tf2.lookup.TextFileInitializer("words.txt", tf.string, -2, tf.int64, -1)
    module.table = tf2.lookup.StaticHashTable(words, -1)
    functions = {
        "dense": (lambda x: x @ module.kernel + module.calls.assign_add(1), [None, 4], tf.float32),
        "words": (lambda x: module.table.lookup(x), [None], tf.string),
        "sparse": (lambda x: tf2.sparse.from_dense(x), [None, 4], tf.float32),
        "ragged": (lambda x: tf2.strings.split(x), [None], tf.string),
    }
    signatures = {}
    for key in keys:
        function, *spec = functions[key]
        traced = tf2.function(lambda x, function=function: {"y": function(x)})
        signatures[key] = traced.get_concrete_function(tf2.TensorSpec(*spec, name="x"))
    tf2.saved_model.save(module, path, signatures)


@pytest.mark.parametrize("flags", [[], ["--keep-variables"]])
def test_a_saved_model_with_assets_and_state(flags):
    save_model("model")
    report = command("optimize", "model", "-o", "small", "--verify", "--json", *flags).json
    outputs = report["verification"]["outputs"]
    assert {output["signature"] for output in outputs} == {"dense", "words", "sparse", "ragged"}
    assert set(statuses(report["verification"])) == {"equal"}


def test_saved_models_differ_in_a_variable_or_a_signature():
    save_model("a", keys=["dense", "words"])
    save_model("b", gain=2.0, keys=["dense", "words"])
    save_model("c", keys=["dense"])
    assert "'y' of the signature 'dense' is off" in command("verify", "a", "b", status=1).stderr
    assert "the signature 'words' is missing" in command("verify", "a", "c", status=1).stderr
    command("verify", "a", "c", "--signature", "dense")


def test_a_stray_file_is_not_taken_for_a_saved_model_in_text():
    save_model("model", keys=["dense"])
    save(parse_saved_model("model"), "model/saved_model.pbtxt")
    Path("model/saved_model.pb").unlink()
    save_model("other", keys=["words"])
    Path("other/saved_model.pb").rename("model/saved_model.pb.old")
    assert statuses(tfgopt.verify("model", "model")) == ["equal"]


def test_a_saved_model_with_no_signature_needs_outputs():
    tf2.saved_model.save(tf2.Module(), "model")
    done = command("optimize", "model", "-o", "small", "--verify", status=1)
    assert "model: has no signature, so name the tensors to compare" in done.stderr


def test_sparse_and_ragged_inputs_of_a_signature():
    with tf.Graph().as_default(), tf.Session() as running:
        sparse = tf.sparse_placeholder(tf.float32, [None, 5])
        ragged = tf.ragged.placeholder(tf.float32, 1, [])
        outputs = {"s": tf.sparse.to_dense(sparse), "r": ragged.to_tensor()}
        tf.saved_model.simple_save(running, "model", {"s": sparse, "r": ragged}, outputs)
    assert statuses(tfgopt.verify("model", "model")) == ["equal", "equal"]


@pytest.mark.parametrize("has_saver", [True, False])
@pytest.mark.parametrize("output", ["frozen.pb", "saved"])
def test_a_checkpoint(has_saver, output):
    graph = graph_of(lambda x: x @ tf.Variable(tf.random.normal([4, 2]), name="w"))
    with session(graph) as running, running.graph.as_default():
        running.run("w/Assign")
        handle = running.graph.get_tensor_by_name("w:0")
        value = tf.raw_ops.ReadVariableOp(resource=handle, dtype=tf.float32)
        running.run(
            tf.raw_ops.SaveV2(
                prefix="ckpt", tensor_names=["w"], shape_and_slices=[""], tensors=[value]
            )
        )
    if has_saver:
        with tf.Graph().as_default():
            x = tf.placeholder(tf.float32, [None, 4], "x")
            tf.matmul(x, tf.Variable(tf.zeros([4, 2]), name="w"), name="y")
            graph = tf.train.Saver().export_meta_graph()
    flags = "--checkpoint", "ckpt", "--outputs", "y"
    command("optimize", save(graph, "model.pb"), "-o", output, *flags, "--verify")
    zeros = save(graph_of(lambda x: x @ tf.zeros([4, 2])), "zeros.pb")
    assert "is off by 1" in command("verify", "model.pb", zeros, *flags, status=1).stderr


def test_grappler_is_off_inside_calls_too():
    """It turns this Pow into a product, and forgets that the exponent makes the result a vector."""

    def cube(x):
        return tf.raw_ops.Pow(x=x, y=tf.fill([1], 3.0))

    assert tfgopt.verify(graph_of(tf.function(cube), []), graph_of(cube, []))["equal"]
