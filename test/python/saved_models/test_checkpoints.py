"""The formats of checkpoints and SavedModels, as TensorFlow writes them."""

import struct

import cramjam
import numpy as np
import pytest
import tensorflow as tf
import tfgopt
from google.protobuf import text_format
from graphs import run
from tensorflow.python.saved_model.loader_impl import parse_saved_model
from tfgopt._formats.checkpoint import table
from tfgopt._formats.checkpoint.bundle import Bundle, write_bundle

from .checkpoints import NUMBERS, V1, V2, save_checkpoint, simple
from .exports import DEFAULT, WORDS, export, sample, variable, write_vocabulary
from .loaders import (
    assert_close,
    assert_same_in_both_loaders,
    expect_error,
    graph_of,
    meta_graph_of,
    optimize,
    run_in_v1_loader,
    run_in_v2_loader,
    v1,
    v1_session,
    variables_of,
)

either_format = pytest.mark.parametrize("version", [V1, V2], ids=["V1", "bundle"])


def freeze(source, expected, *options):
    """Checks that the frozen graph gives exactly the `expected` values."""
    result = source.parent / "frozen.pb"
    optimize(source, result, "--outputs", ",".join(expected), *options)
    assert not variables_of(result)
    actual = run(graph_of(result), {name: f"{name}:0" for name in expected})
    for name, value in expected.items():
        np.testing.assert_array_equal(actual[name], value, strict=True)


@either_format
def test_dtypes_and_shapes(version, tmp_path):
    def build():
        names = NUMBERS + (["bfloat16", "uint16", "uint32", "uint64"] if version == V2 else [])
        values = [np.array([b"", b"\0\xff", b"long" * 100], object), b"one"]
        for shape in ([], [0, 2], [3], [40, 30]):
            numbers = np.asarray(np.random.default_rng(0).uniform(-100, 100, shape)).astype(
                np.int64
            )
            values += [numbers.astype(tf.as_dtype(name).as_numpy_dtype) for name in names]
        return [tf.identity(v1.Variable(value)) for value in values]

    expected = save_checkpoint(tmp_path / "m", build, write_version=version)
    freeze(tmp_path / "m.meta", expected)


@either_format
@pytest.mark.parametrize("dtype", [tf.float32, tf.string])
@pytest.mark.parametrize("saved_as", [None, (3, 0), (2, 1)])
@pytest.mark.parametrize("read_as", [None, (2, 0), (2, 1)])
def test_partitions_need_not_match(read_as, saved_as, dtype, version, tmp_path):
    # Offsets past 63 and 8191 take two and three bytes in a key.
    value = (
        sample(13_000, 3) if dtype == tf.float32 else sample(130, 3).astype(bytes).astype(object)
    )

    def build(parts, is_saved):
        def initial(shape, dtype, partition_info=None):
            start = partition_info.var_offset if partition_info else [0, 0]
            part = value[start[0] :, start[1] :][: shape[0], : shape[1]]
            return tf.constant(part if is_saved else part[::-1], dtype)

        partitioner = parts and v1.fixed_size_partitioner(*parts)
        v = v1.get_variable("v", value.shape, dtype, initial, partitioner=partitioner)
        return [tf.identity(v, "y")]

    save_checkpoint(tmp_path / "values", lambda: build(saved_as, True), write_version=version)
    save_checkpoint(tmp_path / "graph", lambda: build(read_as, False), write_version=version)
    freeze(tmp_path / "graph.meta", {"y": value}, "--checkpoint", tmp_path / "values")


@either_format
def test_shards_and_keys_that_are_not_the_variables_names(version, tmp_path):
    config = v1.ConfigProto(device_count={"CPU": 2})
    with v1.Session(graph=tf.Graph(), config=config) as running:
        variables = []
        for i, name in enumerate("ab"):
            with tf.device(f"/cpu:{i}"):
                variables.append(v1.Variable(sample(4, seed=i), name=name))
        y = tf.subtract(*variables, name="y")
        running.run(v1.global_variables_initializer())
        saver = v1.train.Saver(
            dict(zip("ba", variables, strict=True)), sharded=True, write_version=version
        )
        saver.save(running, str(tmp_path / "m"))
        expected = {"y": running.run(y)}
    (last,) = tmp_path.glob("*00001-of-00002")
    freeze(tmp_path / "m.meta", expected, "--clear-devices")
    freeze(tmp_path / "m.meta", expected, "--clear-devices", "--checkpoint", tmp_path)
    last.unlink()
    message = expect_error(tmp_path, tmp_path / "m.meta", tmp_path / "out.pb", "--outputs", "y")
    assert f"{last}: this" in message and "00000-of-00002" in message


@pytest.mark.parametrize(
    "given", ["moved", "moved/m-2", "moved/m-2.index", "moved/m-2.data-00000-of-00001"]
)
def test_ways_to_name_a_checkpoint(given, tmp_path):
    save_checkpoint(tmp_path / "run" / "m-3", lambda: simple(3))
    expected = save_checkpoint(tmp_path / "run" / "m-2", lambda: simple(2))
    (tmp_path / "run").rename(tmp_path / "moved")
    state = tmp_path / "moved" / "checkpoint"
    state.write_bytes(b"\xef\xbb\xbf" + state.read_bytes().replace(b"\n", b"\r\n"))
    freeze(tmp_path / "moved" / "m-3.meta", expected, "--checkpoint", tmp_path / given)


@pytest.mark.parametrize("has_saver", [False, True])
@pytest.mark.parametrize("name", ["graph.pb", "graph.pbtxt"])
def test_a_graph_file(name, has_saver, tmp_path):
    with v1_session() as running:
        (y,) = simple()
        graph = running.graph.as_graph_def()
        running.run(v1.global_variables_initializer())
        v1.train.Saver({"other": v1.global_variables()[0]} if has_saver else None).save(
            running, str(tmp_path / "m")
        )
        tf.io.write_graph(
            running.graph if has_saver else graph, str(tmp_path), name, as_text="txt" in name
        )
        expected = {"y": running.run(y)}
    freeze(tmp_path / name, expected, "--checkpoint", tmp_path / "m")


def test_the_object_graph_of_a_checkpoint_gives_the_keys(tmp_path):
    save_checkpoint(tmp_path / "m", simple)
    tf.train.Checkpoint(weights=tf.Variable(sample(2, 3) * 5, name="v")).write(
        str(tmp_path / "objects")
    )
    freeze(tmp_path / "m.meta", {"y": sample(2, 3) * 5}, "--checkpoint", tmp_path / "objects")


def test_a_variable_that_tf2_saved_in_slices(tmp_path):
    m = tf.Module()
    m.v = variable(64, 64)
    policy = tf.train.experimental.MaxShardSizePolicy(5000)
    apply = tf.function(lambda x: x @ m.v, input_signature=[tf.TensorSpec([1, 64])])
    tf.saved_model.save(m, str(tmp_path / "in"), apply)
    options = tf.train.CheckpointOptions(experimental_sharding_callback=policy)
    m.v.assign(m.v * 2)
    tf.train.Checkpoint(root=m).write(str(tmp_path / "later"), options)
    assert len([*tmp_path.glob("later.data-*")]) > 1
    optimize(tmp_path / "in", tmp_path / "out", "--checkpoint", tmp_path / "later")
    x = sample(1, 64)
    assert_close(run_in_v1_loader(tmp_path / "out", [(DEFAULT, {"x": x})]), [{"output_0": x @ m.v}])


def compress_table(records):
    """A table of Snappy blocks, one for each record."""
    data = bytearray()

    def add_block(items):
        block = b"".join(table._encode_record(*item) for item in items) + struct.pack("<II", 0, 1)
        block = bytes(cramjam.snappy.compress_raw(block))
        handle = table.encode_varint(len(data)) + table.encode_varint(len(block))
        data.extend(block + b"\1" + struct.pack("<I", table.mask(table.crc32c(block + b"\1"))))
        return handle

    index = [(key, add_block([(key, bytes(value))])) for key, value in records.items()]
    handles = add_block([]) + add_block(index)
    return bytes(data) + handles.ljust(40, b"\0") + table.TABLE_MAGIC_NUMBER


def test_snappy_blocks(tmp_path):
    expected = save_checkpoint(tmp_path / "m", simple)
    index = tmp_path / "m.index"
    index.write_bytes(compress_table(table.read_table(memoryview(index.read_bytes()), "")))
    np.testing.assert_array_equal(tf.train.load_variable(str(tmp_path / "m"), "v"), expected["y"])
    freeze(tmp_path / "m.meta", expected)


def test_tensorflow_reads_the_bundles_that_we_write(tmp_path):
    # Enough keys for several blocks.
    values = {f"{i:04}" + "k" * 200: sample(2, seed=i) for i in range(3000)}
    values["strings"] = np.array([b"", b"x" * 300], object)
    lists = tf.raw_ops.TensorListFromTensor(tensor=sample(2, 2), element_shape=[2])
    names, slices = [*values, "variant"], [""] * (len(values) + 1)
    tf.raw_ops.SaveV2(
        prefix=str(tmp_path / "a"),
        tensor_names=names,
        shape_and_slices=slices,
        tensors=[*values.values(), lists],
    )
    write_bundle(Bundle(str(tmp_path / "a"), str(tmp_path)), str(tmp_path / "b"))
    reader = tf.train.load_checkpoint(str(tmp_path / "b"))
    for key, value in values.items():
        np.testing.assert_array_equal(reader.get_tensor(key), value)
    (read,) = tf.raw_ops.RestoreV2(
        prefix=str(tmp_path / "b"),
        tensor_names=["variant"],
        shape_and_slices=[""],
        dtypes=[tf.variant],
    )
    stacked = tf.raw_ops.TensorListStack(
        input_handle=read, element_shape=[2], element_dtype=tf.float32
    )
    np.testing.assert_array_equal(stacked, sample(2, 2))


@either_format
@pytest.mark.parametrize("options", [[], ["--keep-variables"]])
def test_a_checkpoint_becomes_a_saved_model(options, version, tmp_path):
    def build():
        x = v1.placeholder(tf.string, [None, 1], "x")
        words = tf.lookup.TextFileInitializer(
            write_vocabulary(tmp_path / "m"), tf.string, -2, tf.int64, -1
        )
        v = v1.get_variable(
            "v",
            [3],
            initializer=tf.initializers.Constant(2),
            partitioner=v1.fixed_size_partitioner(2),
        )
        count = v1.Variable(5.0, name="count")
        ids = v1.lookup.StaticHashTable(words, 2).lookup(x)
        tf.add(tf.gather(v, ids) * tf.cast(ids, tf.float32), count.assign_add(1), "y")
        return []

    save_checkpoint(tmp_path / "m", build, write_version=version)
    optimize(tmp_path / "m.meta", tmp_path / "out", "--outputs", "y", *options)
    assert variables_of(tmp_path / "out") == [
        "count",
        *(["v/part_0", "v/part_1"] if options else []),
    ]
    expected = [{"y": np.float32([[2], [4], [0]]) + count} for count in (6, 7)]
    for run_in_loader in (run_in_v1_loader, run_in_v2_loader):
        assert_close(run_in_loader(tmp_path / "out", [(DEFAULT, {"x": WORDS})] * 2), expected)


@pytest.mark.parametrize("options", [[], ["--keep-variables"]])
def test_a_saved_model_in_text(options, tmp_path):
    source = tmp_path / "in"
    calls = export("tf_keras", "lookup", source)
    proto = parse_saved_model(str(source))
    proto.meta_graphs[0].collection_def["packed"].any_list.value.add().Pack(
        proto.meta_graphs[0].asset_file_def[0]
    )
    (source / "saved_model.pb").unlink()
    (source / "saved_model.pbtxt").write_text(text_format.MessageToString(proto))
    optimize(source / "saved_model.pbtxt", tmp_path / "out", *options)
    assert_same_in_both_loaders(source, tmp_path / "out", calls)
    before, after = proto.meta_graphs[0], meta_graph_of(tmp_path / "out")
    unpacked = type(before.asset_file_def[0])()
    assert after.collection_def["packed"].any_list.value[0].Unpack(unpacked)
    assert unpacked == before.asset_file_def[0]
    assert (after.object_graph_def == before.object_graph_def) == bool(options)


def test_tags_choose_among_meta_graphs(tmp_path):
    builder = v1.saved_model.Builder(str(tmp_path / "in"))
    for factor, tags in enumerate([["train"], ["serve"], ["serve", "gpu"]], start=1):
        with v1_session() as running:
            x = v1.placeholder(tf.float32, [])
            y = x * v1.Variable(10.0) * factor
            signatures = {DEFAULT: v1.saved_model.predict_signature_def({"x": x}, {"y": y})}
            running.run(v1.global_variables_initializer())
            if factor == 1:
                builder.add_meta_graph_and_variables(running, tags, signatures)
            else:
                builder.add_meta_graph(tags, signatures)
    builder.save()
    calls = [(DEFAULT, {"x": np.float32(1)})]
    assert (
        "--tags can choose 'train', 'serve,gpu'"
        in optimize(tmp_path / "in", tmp_path / "out")["remarks"][0]
    )
    assert run_in_v1_loader(tmp_path / "out", calls) == [{"y": 20}]
    optimize(tmp_path / "in", tmp_path / "out", "--tags", "gpu,serve")
    assert run_in_v1_loader(tmp_path / "out", calls, ["serve", "gpu"]) == [{"y": 30}]
    assert tfgopt.load(tmp_path / "in", tags=["train"]).tags == ("train",)
    message = expect_error(tmp_path, tmp_path / "in", tmp_path / "out", "--tags", "gpu")
    assert "no MetaGraph with the tags 'gpu'; it has 'train', 'serve', 'serve,gpu'" in message
