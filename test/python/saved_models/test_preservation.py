"""What Serving, Hub and the user stored in a SavedModel survives, or the report notes its loss."""

import shutil

import numpy as np
import pytest
import tensorflow as tf
import tfgopt
from commands import command, snapshot

from .exports import DEFAULT, sample, variable
from .loaders import (
    assert_close,
    assert_same_in_both_loaders,
    expect_error,
    meta_graph_of,
    optimize,
    parse_saved_model,
    save_v1,
    v1,
    v1_session,
    variables_of,
)

X = sample(2, 3)
CALLS = [(DEFAULT, {"x": X})]
WARMUP = "assets.extra/tf_serving_warmup_requests"
CLASSIFY, REGRESS = "tensorflow/serving/classify", "tensorflow/serving/regress"
STRATEGIES = pytest.mark.parametrize("options", [[], ["--keep-variables"]])


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    module, path = tf.Module(), tmp_path_factory.mktemp("preservation") / "model"
    module.w = variable(3, 4)

    @tf.function(input_signature=[tf.TensorSpec([None, 3], name="x")])
    def serve(x):
        return {"y": x @ module.w, "total": tf.reduce_sum(x, 1)}

    @tf.function(input_signature=[tf.TensorSpec([None], tf.string, name="inputs")])
    def classify(inputs):
        return {"scores": tf.cast(tf.strings.length(inputs), tf.float32)[:, None]}

    @tf.function(input_signature=[tf.TensorSpec([None], tf.string, name="inputs")])
    def regress(inputs):
        return {"outputs": tf.cast(tf.strings.length(inputs), tf.float32)}

    functions = {DEFAULT: serve, "__call__": serve, "classify": classify, "regress": regress}
    tf.saved_model.save(module, str(path), functions)
    return path


@pytest.fixture
def model(original, tmp_path):
    return shutil.copytree(original, tmp_path / "in")


def write_files(directory, contents):
    for name, content in contents.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_text(content)


def join_remarks(report):
    return "\n".join(report["remarks"])


@STRATEGIES
def test_other_files_are_copied(options, model, tmp_path):
    names = ["labels.txt", "tfhub_module.pb", "a/b/vocab", "variables/README", "assets.extra/x"]
    write_files(model, {name: name for name in names})
    stale = [".git/HEAD", "saved_model.pbtxt", "keras_metadata.pb"]
    write_files(model, dict.fromkeys(stale, ""))
    output = tmp_path / "out"
    remarks = join_remarks(optimize(model, output, *options))
    assert [(output / name).read_text() for name in names] == names
    assert not any((output / name).exists() for name in [*stale, ".git", "fingerprint.pb"])
    assert "the original: .git, keras_metadata.pb, saved_model.pbtxt" in remarks
    assert_same_in_both_loaders(model, output, CALLS)

    first = snapshot(output)
    optimize(model, output, *options)
    assert snapshot(output) == first


def test_siblings_of_a_renamed_model_file_are_not_copied(model, tmp_path):
    write_files(model, {"unrelated.txt": ""})
    optimize((model / "saved_model.pb").rename(model / "download.pb"), tmp_path / "out")
    assert not {"unrelated.txt", "download.pb"} & {p.name for p in (tmp_path / "out").iterdir()}


def test_a_link_out_of_the_model_is_not_copied(model, tmp_path):
    write_files(tmp_path, {"outside.txt": "text"})
    (model / "labels.txt").symlink_to(tmp_path / "outside.txt")
    assert "labels.txt: leads outside" in expect_error(tmp_path, model, tmp_path / "out")
    assert optimize(model, tmp_path / "out.pb")["outputs"]


@pytest.mark.parametrize(
    "name", ["labels.txt", "a/new", "variables/notes", "assets.extra/x", ".git/HEAD", WARMUP]
)
def test_replacing_the_output_loses_no_file(name, model, tmp_path):
    write_files(model, {"labels.txt": "cat", "a/old": ""})
    optimize(model, tmp_path / "out")
    write_files(tmp_path / "out", {name: "dog"})
    assert f"it holds {name}, of which" in expect_error(tmp_path, model, tmp_path / "out")


@pytest.mark.parametrize("options", [[], ["--keep-variables"], ["--signature", "__call__"]])
def test_a_signature_key_may_start_with_underscores(options, model, tmp_path):
    optimize(model, tmp_path / "out", *options)
    assert_same_in_both_loaders(model, tmp_path / "out", [("__call__", {"x": X})])
    keys = tfgopt.load(tmp_path / "out").signatures
    assert "__call__" in keys and "__saved_model_init_op" not in keys


def test_reports_show_signature_keys(model, tmp_path):
    options = ["--signature", DEFAULT, "--report", tmp_path / "report.html"]
    text = command("optimize", model, "-o", tmp_path / "out", *options).stdout
    assert f"Signatures: {DEFAULT}\nInputs: x\nOutputs: total, y\n" in text
    assert "<code>total</code>" in (tmp_path / "report.html").read_text()
    # The JSON has tensor names, and a GraphDef has no others.
    outputs = optimize(model, tmp_path / "out", "--signature", DEFAULT)["outputs"]
    infos = meta_graph_of(tmp_path / "out").signature_def[DEFAULT].outputs
    assert sorted(outputs) == sorted(info.name for info in infos.values())
    text = command("optimize", model, "-o", tmp_path / "out.pb", "--signature", DEFAULT).stdout
    assert f"Outputs: {', '.join(outputs)}\n" in text


@STRATEGIES
def test_input_shapes_reach_the_outputs(options, model, tmp_path):
    optimize(model, tmp_path / "out", "--input-shape", "x=2,3", *options)
    signatures = tfgopt.load(tmp_path / "out").signatures
    for key in (DEFAULT, "__call__"):
        shapes = {name: spec.shape for name, spec in signatures[key].outputs.items()}
        assert shapes == {"y": (2, 4), "total": (2,)}
    assert signatures["classify"].outputs["scores"].shape == (None, 1)
    assert_same_in_both_loaders(model, tmp_path / "out", CALLS)


def save_with_collections(path):
    def build():
        x = v1.placeholder(tf.float32, [None, 3], "x")
        w, unused = v1.Variable(sample(3, 4), name="w"), v1.Variable(1.0, name="unused")
        hidden = tf.identity(x @ w, "hidden")
        entries = [hidden, tf.nn.softmax(hidden, name="side"), tf.no_op("marker")]
        for entry in entries:
            v1.add_to_collection("endpoints", entry)
        for entry in (w, tf.multiply(x, unused, "scaled"), v1.assign(w, w * 2, name="update")):
            v1.add_to_collection("training", entry)
        v1.add_to_collection("labels", "cat")
        return {"x": x}, {"y": tf.nn.relu(hidden)}

    return save_v1(path, build)


def run_collection(path, key):
    with v1_session() as session:
        v1.saved_model.load(session, ["serve"], str(path))
        assert v1.get_collection("labels") == [b"cat"]
        entries = v1.get_collection(key)
        tensors = [entry for entry in entries if tf.is_tensor(entry)]
        return [entry.name for entry in entries], session.run(tensors, {"x:0": X})


@STRATEGIES
def test_user_collections_survive(options, tmp_path):
    source, output = save_with_collections(tmp_path / "in"), tmp_path / "out"
    remarks = join_remarks(optimize(source, output, *options))
    names, values = run_collection(output, "endpoints")
    assert names == ["hidden:0", "side:0", "marker"]
    assert_close(values, run_collection(source, "endpoints")[1])
    assert_same_in_both_loaders(source, output, CALLS)
    if options:
        collections = [meta_graph_of(path).collection_def["training"] for path in (source, output)]
        assert collections[0] == collections[1] and "collection" not in remarks
    else:
        assert "collection 'training': scaled:0, update" in remarks and "w:0" in remarks
        assert not variables_of(output)


def test_a_graph_has_no_nodes_for_collections(tmp_path):
    optimize(save_with_collections(tmp_path / "in"), tmp_path / "out.pb")
    nodes = v1.GraphDef.FromString((tmp_path / "out.pb").read_bytes()).node
    assert not {"side", "marker"} & {node.name for node in nodes}


def test_a_collection_may_name_tensors_in_control_flow(tmp_path):
    def record(tensor):
        v1.add_to_collection("inner", tensor)
        return tensor

    def build():
        x = v1.placeholder(tf.float32, [None, 3], "x")
        _, y = tf.while_loop(lambda i, y: i < 3, lambda i, y: (i + 1, record(y * 2)), (0, x))
        z = tf.cond(tf.constant(True), lambda: record(y + 1), lambda: record(y - 1))
        return {"x": x}, {"y": z}

    source = save_v1(tmp_path / "in", build)
    optimize(source, tmp_path / "out")
    assert_same_in_both_loaders(source, tmp_path / "out", CALLS)


def test_a_new_signature_keeps_the_method_name(tmp_path):
    source = save_with_collections(tmp_path / "in")
    proto = parse_saved_model(str(source))
    proto.meta_graphs[0].signature_def[DEFAULT].method_name = REGRESS
    (source / "saved_model.pb").write_bytes(proto.SerializeToString())
    remarks = join_remarks(optimize(source, tmp_path / "out", "--outputs", "hidden"))
    assert meta_graph_of(tmp_path / "out").signature_def[DEFAULT].method_name == REGRESS
    assert "collection 'endpoints': marker, side:0" in remarks
    assert run_collection(tmp_path / "out", "endpoints")[0] == ["hidden:0"]


def encode_field(number, *parts):
    """Returns a length-delimited protobuf field."""
    payload = b"".join(part.encode() if isinstance(part, str) else part for part in parts)
    assert len(payload) < 128
    return bytes([number << 3 | 2, len(payload)]) + payload


def encode_model_spec(key):
    return encode_field(1, encode_field(3, key))


def encode_feeds(feeds):
    tensors = {key: tf.make_tensor_proto(value).SerializeToString() for key, value in feeds.items()}
    return b"".join(
        encode_field(2, encode_field(1, key), encode_field(2, tensor))
        for key, tensor in tensors.items()
    )


def encode_predict_log(key="", output="y", log_field=6, **feeds):
    parts = encode_model_spec(key), encode_feeds(feeds), encode_field(3, output)
    return encode_field(log_field, encode_field(1, *parts))


EXAMPLES = encode_field(2, encode_field(1, encode_field(1), encode_field(1)))
USES_ALIASES = bytes([6 << 3, 1])
LOGS = {
    "predict": encode_predict_log(x=X),
    "batch_1": encode_predict_log(DEFAULT, x=X[:1]),
    "total": encode_predict_log(output="total", x=X),
    "call": encode_predict_log("__call__", x=X),
    "streamed": encode_predict_log("__call__", log_field=7, x=X),
    "classify": encode_field(2, encode_field(1, encode_model_spec("classify"), EXAMPLES)),
    "regress": encode_field(3, encode_field(1, encode_model_spec("regress"), EXAMPLES)),
    "multi": encode_field(
        4,
        encode_field(
            1,
            encode_field(1, encode_model_spec("classify"), encode_field(2, CLASSIFY)),
            encode_field(1, encode_model_spec("regress"), encode_field(2, REGRESS)),
            EXAMPLES,
        ),
    ),
    "session": encode_field(
        5, encode_field(1, encode_feeds({"x": X}), encode_field(3, "total"), USES_ALIASES)
    ),
}


def write_requests(directory, logs):
    (directory / WARMUP).parent.mkdir(exist_ok=True)
    with tf.io.TFRecordWriter(str(directory / WARMUP)) as writer:
        for log in logs:
            writer.write(log)


def read_requests(directory):
    return list(tf.data.TFRecordDataset(str(directory / WARMUP)).as_numpy_iterator())


@pytest.mark.parametrize(
    ("options", "dropped", "reason"),
    [
        ([], "", ""),
        (["--signature", DEFAULT], "call streamed classify regress multi", "signature '__call__'"),
        (["--input-shape", "x=2,3"], "batch_1", "'x' is float32 [2, 3], not float32 [1, 3]"),
        (["--input-shape", "inputs=1"], "classify regress multi", "'inputs' is string [1]"),
        (["--outputs", "y,scores"], "total regress multi session", "no output 'total'"),
    ],
)
def test_warmup_requests_are_kept_if_they_fit(options, dropped, reason, model, tmp_path):
    write_requests(model, LOGS.values())
    # An earlier output with other requests of the same model is replaced.
    optimize(model, tmp_path / "out", "--signature", "classify")
    remarks = join_remarks(optimize(model, tmp_path / "out", *options))
    expected = [log for name, log in LOGS.items() if name not in dropped.split()]
    assert read_requests(tmp_path / "out") == expected
    if dropped:
        assert f"dropped {len(dropped.split())} of 9 warm-up" in remarks and reason in remarks
    else:
        assert "warm-up" not in remarks


@pytest.mark.parametrize(
    ("feeds", "reason"),
    [
        ({"x": X.astype(np.float64)}, "not float64 [2, 3]"),
        ({"x": X, "z": X}, "there is no input 'z'"),
        ({}, "the input 'x' has no value"),
    ],
)
def test_no_warmup_file_is_written_if_no_request_fits(feeds, reason, model, tmp_path):
    write_requests(model, [encode_predict_log(**feeds)])
    assert reason in join_remarks(optimize(model, tmp_path / "out"))
    assert not (tmp_path / "out" / WARMUP).exists()


@pytest.mark.parametrize(
    ("log", "size", "reason"),
    [
        (LOGS["predict"], 5, "has no valid TFRecord at byte 0"),
        (LOGS["predict"], -1, "has no valid TFRecord at byte 0"),
        (b"\xff", None, "record 0 is not a PredictionLog"),
    ],
)
def test_a_corrupt_warmup_file_is_copied_with_a_note(log, size, reason, model, tmp_path):
    write_requests(model, [log])
    content = (model / WARMUP).read_bytes()[:size]
    (model / WARMUP).write_bytes(content)
    assert f"{model / WARMUP}: {reason}" in join_remarks(optimize(model, tmp_path / "out"))
    assert (tmp_path / "out" / WARMUP).read_bytes() == content
