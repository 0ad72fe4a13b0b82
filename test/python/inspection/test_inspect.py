import numpy as np
import pytest
import tensorflow as tf2
import tensorflow.compat.v1 as tf
import tfgopt
from commands import EXAMPLE, command
from formats import save
from graphs import build, count_ops, graph_of
from passes.rule_cases import sample, table

pytestmark = pytest.mark.usefixtures("in_tmp_path")


def on_image(model):
    return graph_of(model, [None, 8, 8, 4])


def issues(graph, **options):
    return {found["kind"]: found for found in tfgopt.inspect(graph, **options)["obstacles"]}


def test_the_text_has_each_section():
    lines = [" ".join(line.split()) for line in command("inspect", EXAMPLE).stdout.splitlines()]
    for line in (
        "Nodes 35",
        "Parameters 139",
        "image float32[?, 8, 8, 3]",
        "Likely outputs",
        "scores float32[?, 3] Identity",
        "Conv2D 1 13,824 FLOPs",
        "conv/kernel float32[3, 3, 3, 4] 432 B",
        "conv/Conv2D float32[1, 8, 8, 4] 1.0 kB",
        "Nothing was found in the way of deployment.",
    ):
        assert line in lines


def test_the_command_and_the_function_agree():
    info = command("inspect", EXAMPLE, "--outputs", "scores", "--all", "--json").json
    assert info == tfgopt.inspect(EXAMPLE, outputs=["scores"], all_tensors=True)
    assert {t["name"]: t["needed"] for t in info["inputs"]} == {"image": True, "labels": False}
    assert {t["name"]: t["shape"] for t in info["tensors"]}["conv/Relu"] == [None, 8, 8, 4]


def transposed(x):
    return tf.nn.conv2d_transpose(x, sample(3, 3, 6, 4), [1, 16, 16, 6], 2)


@table(
    conv=(lambda x: tf.nn.conv2d(x, sample(3, 3, 4, 6), 2, "SAME"), 2 * 36 * 4 * 4 * 6),
    groups=(lambda x: tf.nn.conv2d(x, sample(3, 3, 2, 6), 1, "VALID"), 2 * 18 * 6 * 6 * 6),
    depthwise=(
        lambda x: tf.nn.depthwise_conv2d(x, sample(3, 3, 4, 2), [1] * 4, "SAME"),
        2 * 9 * 64 * 8,
    ),
    transposed_conv=(transposed, 2 * 54 * 256),
    matmul=(lambda x: tf.matmul(tf.reshape(x, [-1, 256]), sample(5, 256), False, True), 2560),
    batched=(lambda x: tf.matmul(x, x, adjoint_b=True), 2 * 4 * 512),
    einsum=(lambda x: tf.einsum("...wc,cd->...wd", x, sample(4, 5)), 2 * 4 * 64 * 5),
    pool=(lambda x: tf.nn.max_pool(x, 2, 2, "VALID"), 256),
    reduction=(lambda x: tf.reduce_sum(x, 1), 256),
    elementwise=(lambda x: tf.tanh(x + 1), 512),
    movement=(lambda x: tf.transpose(tf.cast(x, tf.float16)), 0),
)
def test_flops(case):
    info = tfgopt.inspect(on_image(case[0]))
    assert (info["flops"], info["uncounted_nodes"]) == (case[1], 0)


def test_a_function_counts_once_for_each_call():
    double = tf.function(lambda x: x + x)
    assert tfgopt.inspect(on_image(lambda x: double(double(x))))["flops"] == 2 * 256


def test_unknown_sizes_are_not_guessed_but_can_be_given():
    save(graph_of(tf.tanh, [None, None, 3]), "model.pb")
    text = command("inspect", "model.pb").stdout
    assert "unknown: the shapes of 1 node are" in text and "--input-shape x=1,N,3" in text
    info = command("inspect", "model.pb", "--input-shape", "x=2,5,3", "--json").json
    assert (info["flops"], info["obstacles"]) == (30, [])


def test_a_saved_model_shows_signatures_and_costs_behind_calls():
    module = tf2.Module()
    module.kernel = tf2.Variable(sample(4, 6), name="kernel")
    layer = tf2.function(lambda x: x @ module.kernel)
    serve = tf2.function(lambda x: {"scores": tf2.tanh(layer(x))})
    signature = serve.get_concrete_function(tf2.TensorSpec([None, 4], name="features"))
    tf2.saved_model.save(module, "model", {"predict": signature})

    model = tfgopt.load("model")
    info = tfgopt.inspect(model, input_shapes={"features": [3, 4]})
    assert (info["parameters"], info["flops"]) == (24, 3 * (48 + 6))
    assert info["signatures"]["predict"]["outputs"]["scores"]["shape"] == (None, 6)
    assert tfgopt.inspect(model)["flops"] == 48 + 6, "the model was changed"
    assert issues(model)["variables"]["nodes"] == ["kernel"]
    small = tfgopt.optimize(model)
    small.save("small")
    assert issues(small) == issues("small") == {}
    assert "Signature predict\n  input   features" in command("inspect", "model").stdout


def test_a_training_graph_lists_its_logits_first_and_no_updates():
    def model():
        x, labels = tf.placeholder(tf.float32, [None, 4]), tf.placeholder(tf.int32, [None])
        logits = tf.matmul(x, tf.Variable(sample(4, 3), use_resource=False), name="logits")
        errors = tf.nn.sparse_softmax_cross_entropy_with_logits(labels=labels, logits=logits)
        loss = tf.reduce_mean(errors, name="loss")
        tf.summary.scalar("summary", loss)
        tf.train.AdamOptimizer().minimize(loss)
        tf.train.Saver()

    assert [t["name"] for t in tfgopt.inspect(build(model))["outputs"]] == ["logits", "loss"]


def scalar(dtype, name):
    return tf.placeholder(dtype, [], name)


def old_dropout(x):
    keep = scalar(tf.float32, "keep")
    return x / keep * tf.floor(keep + tf.random.uniform(tf.shape(x), 0.0, 1.0))


@table(
    flag=(lambda x: tf.cond(scalar(tf.bool, "train"), lambda: -x, lambda: x), "--set train=false"),
    keep=(lambda x: tf.nn.dropout(x, keep_prob=scalar(tf.float32, "keep")), "--set keep=1"),
    rate=(lambda x: tf.nn.dropout(x, rate=scalar(tf.float32, "rate")), "--set rate=0"),
    old_dropout=(old_dropout, "--set keep=1"),
    checks=(lambda x: tf.check_numerics(x, ""), "--strip-debug"),
    device=(lambda x: tf.function(tf.tanh)(x) + on_cpu(x), "--clear-devices"),
)
def test_the_suggested_flags_clear_the_issues(case):
    found = issues(on_image(case[0]), outputs=["y"])
    flags = [word for issue in found.values() for word in issue["flags"]]
    assert " ".join(flags) == case[1]
    save(on_image(case[0]), "model.pb")
    assert case[1] in command("inspect", "model.pb").stdout
    command("optimize", "model.pb", "-o", "out.pb", "--outputs", "y", *flags)
    assert issues("out.pb") == {}


def on_cpu(x):
    with tf.device("/CPU:0"):
        return -x


def test_an_ordinary_scalar_is_no_training_flag():
    assert issues(on_image(lambda x: x * scalar(tf.float32, "gain") + 1)) == {}


def test_other_deployment_issues():
    def model(x):
        x = tf.map_fn(tf.tanh, x)
        x = tf.nn.fused_batch_norm(x, np.ones(4, "f"), np.ones(4, "f"), is_training=True)[0]
        return tf.sin(tf.py_func(abs, [x], tf.float32))

    graph = on_image(model)
    next(node for node in graph.node if node.op == "Sin").op = "MyOp"
    found = issues(graph, outputs=["y"])
    assert found.keys() >= {"v1_control_flow", "tensor_arrays", "training_batch_norm", "python_ops"}
    assert found["unknown_ops"]["ops"] == ["MyOp"]
    assert tfgopt.inspect(graph)["ops"] == count_ops(graph)


def test_the_initializer_of_a_table_is_needed():
    def model(x):
        initializer = tf.lookup.KeyValueTensorInitializer(np.arange(3), sample(3))
        return tf.lookup.StaticHashTable(initializer, 0.0).lookup(tf.cast(x, tf.int64))

    assert issues(tfgopt.optimize(on_image(model), outputs=["y"])).keys() == {"tables"}


def test_an_unknown_output_is_an_error():
    message = command("inspect", EXAMPLE, "--outputs", "scores:1", status=1).stderr
    assert "classifier.pbtxt: the graph has no output 'scores:1'" in message


@pytest.mark.parametrize(
    ("assignment", "status", "message"),
    [
        ("image=1},tfg-prune{", 2, "'1},tfg-prune{' is not a shape"),
        ("an image=1", 1, "cannot set the shape of 'an image'"),
    ],
)
def test_a_shape_is_not_read_as_a_pipeline(assignment, status, message):
    assert message in command("inspect", EXAMPLE, "--input-shape", assignment, status=status).stderr


def test_names_cannot_drive_the_terminal():
    graph = on_image(tf.tanh)
    graph.node[-1].name = "y\x1b[2J\nFormat"
    text = command("inspect", save(graph, "model.pb"), "--all").stdout
    assert "\x1b" not in text and "y\\x1b[2J\\nFormat" in text


def test_a_given_batch_is_not_called_a_batch_of_one():
    assert "for a batch of 1" in command("inspect", EXAMPLE).stdout
    flags = "--outputs", "scores", "--input-shape", "image=32,8,8,3"
    assert "batch" not in command("inspect", EXAMPLE, *flags).stdout


def test_every_training_flag_is_in_the_flags():
    def model():
        x = tf.placeholder(tf.float32, [2], "x")
        for i in range(10):
            x = tf.cond(tf.placeholder(tf.bool, [], f"train{i}"), lambda x=x: -x, lambda x=x: x)

    flags = issues(build(model))["training_flags"]["flags"]
    assert set(flags[1::2]) == {f"train{i}=false" for i in range(10)}


def test_a_reshape_of_an_unknown_rank_gives_a_lower_bound():
    graph = graph_of(lambda x: tf.reshape(x, [-1, 6]) @ sample(6, 5), None)
    info = tfgopt.inspect(graph)
    assert (info["flops"], info["uncounted_nodes"]) == (2 * 6 * 5, 1)
