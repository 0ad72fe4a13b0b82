"""Files that are damaged or are no graph. Errors in text are in test/Target."""

import contextlib
import gzip
import random

import pytest
import tensorflow.compat.v1 as tf
import tfgopt
from commands import EXAMPLE
from formats import convert, parse, save
from sample_graphs import INPUT, SAMPLES


def reexport(data, **options):
    return tfgopt.run_transform_on_graph(data, [], **options)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (INPUT.encode("utf-16"), "UTF-16 text; save it as UTF-8"),
        (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"),
        (b"\x89HDF\r\n\x1a\n", "HDF5 file"),
        (b"PK\x03\x04\x14\x00", "zip archive"),
        (gzip.compress(INPUT.encode(), mtime=0), "gzip archive"),
        (b"\x1c\x00\x00\x00TFL3\x00\x00", "TFLite model"),
        (b'model_checkpoint_path: "model.ckpt"', "part of a checkpoint"),
        (b"\x08\x07\x12\x02tf\x3a\x00", "ONNX model"),
        (b'{"format": "graph-model"}', "is not a GraphDef, a MetaGraph, a SavedModel or MLIR"),
        (b"\x89PNG\r\n\x1a\n", "is not a GraphDef, a MetaGraph, a SavedModel or MLIR"),
        (b"\x18\x01\x78\x01", "is not a valid GraphDef"),
        (b"\x0a\x07\x0a\x01n\x12\x01A\x0f", "node #0 is corrupt"),
        (b"\x0a\x09\x0a\x01n\x12\x01A\x2a\x01\x0f", "node 'n': an attribute is corrupt"),
        (b"\x0a\x06\x0a\x01n\x12\x01A\x2a\x01\x0f", "its debug info is not a valid"),
        (b"ML\xefR\x01", "is not valid MLIR bytecode"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_error_says_what_the_file_is(data, message):
    with pytest.raises(tfgopt.InputError, match=message):
        reexport(data)


@pytest.mark.parametrize(
    ("option", "data", "message"),
    [
        ("op_defs", b"\x0a\x05\x01", "the given op list is not a valid OpList"),
        ("op_defs", b"node {}", "the given op list: line 1, column 1: OpList has no field 'node'"),
        ("debug_info", b"\x0a\x05\x01", "the given debug info is not a valid GraphDebugInfo"),
    ],
)
def test_a_bad_side_input_is_named(option, data, message):
    with pytest.raises(tfgopt.InputError, match=message):
        reexport(INPUT.encode(), **{option: data})


SAVED_AS = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "BOM": lambda text: "\ufeff" + text,
    "tabs and blank lines": lambda text: "\n\n" + text.replace("  ", "\t").replace("\n", " \n\n"),
    "no last newline": str.rstrip,
}


@pytest.mark.parametrize("change", SAVED_AS.values(), ids=SAVED_AS)
@pytest.mark.parametrize(("suffix", "comment"), [("pbtxt", "#"), ("mlir", "//")])
def test_text_as_people_save_it_reads_the_same(suffix, comment, change, tmp_path):
    clean = convert(EXAMPLE, tmp_path / f"clean.{suffix}")
    text = f'{comment} Modèle "A ({{<\n' + clean.read_text().replace("\n", f" {comment} }}\n")
    for name in (f"MODEL.{suffix.upper()}", "model.pb"):
        (tmp_path / name).write_bytes(change(text).encode())
        assert reexport(tmp_path / name) == reexport(clean)


def library(signature, rest=""):
    return f'library {{ function {{ signature {{ name: "f" {signature} }} {rest} }} }}'.encode()


OUTPUT = 'output_arg { name: "y" type: DT_FLOAT } '
TWO_RESULTS = 'ret { key: "y" value: "x" } ret { key: "z" value: "x" }'


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (rb'node { name: "n" op: "A\0B" }', "has the invalid op name"),
        (b'library { registered_gradients { registered_op_type: "A" } }', "'A' has no name"),
        (library(OUTPUT * 2, TWO_RESULTS), "has two outputs named 'y'"),
        (b"\x0a\x21\x08" + b"\x80" * 32, "node #0 is corrupt"),
        (b"module attributes {a.b = [dense<1.0> : tensor<2xcomplex<f32>>]} {}", "expected 2"),
        (b"module attributes {a.b = dense<1> : tensor<4294967296x4294967296xi8>} {}", "too many"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_could_not_be_written_back_is_refused(data, message):
    with pytest.raises(tfgopt.InputError, match=message):
        reexport(data)


@pytest.mark.parametrize(
    ("ret", "attr"),
    [
        ('ret { key: "y" value: "n:output" }', ""),
        ("", 'attr { key: "dtype" value { placeholder: "T" } }'),
    ],
)
def test_an_overridden_entry_does_not_make_a_function_generic(ret, attr):
    dtype = 'attr { key: "dtype" value { type: DT_INT32 } }'
    node = f'node_def {{ name: "n" op: "Const" {attr} {dtype} }}'
    with pytest.raises(tfgopt.InputError, match="type mismatch for returned value"):
        reexport(library(OUTPUT, f'{node} {ret} ret {{ key: "y" value: "n:output:0" }}'))


def test_a_cut_is_refused_unless_it_leaves_a_whole_graph():
    data = parse(INPUT + 'node { name: "y" op: "NoOp" } versions { producer: 7 }')
    data = data.SerializeToString()
    accepted = []
    for size in range(2, len(data)):  # The first byte is a newline, and so an empty text.
        with contextlib.suppress(tfgopt.InputError):
            accepted.append(len(tf.GraphDef.FromString(reexport(data[:size])).node))
    assert accepted == [1, 2]


@pytest.mark.parametrize("name", sorted(SAMPLES.keys() - {"empty"}))
def test_damage_gives_an_error_or_a_graph_that_reads_back(name):
    original = SAMPLES[name]().SerializeToString(deterministic=True)
    rng = random.Random(0)
    for _ in range(150):
        data = bytearray(original)
        data[rng.randrange(len(data))] = rng.randrange(128)
        try:
            once = reexport(data)
        except tfgopt.Error:
            continue
        reexport(once)


@pytest.mark.parametrize("suffix", ["mlir", "mlirbc"])
def test_truncated_mlir_is_refused(suffix, tmp_path):
    source = save(SAMPLES["attribute_kinds"](), tmp_path / "in.pb")
    data = convert(source, tmp_path / f"whole.{suffix}").read_bytes().strip()
    for size in range(1, len(data)):
        with pytest.raises(tfgopt.InputError):
            reexport(data[:size])


def test_any_damage_to_our_bytecode_is_an_error(tmp_path):
    path = tmp_path / "model.mlirbc"
    tfgopt.load(EXAMPLE).save(path)
    whole = path.read_bytes()
    expected = tfgopt.run_transform_on_graph(whole, [])
    header = whole.index(b":") + 1
    for i in range(len(whole)):
        flipped = whole[:i] + bytes([whole[i] ^ 0x10]) + whole[i + 1 :]
        if 5 <= i < header:
            # Only the producer's name changes.
            assert tfgopt.run_transform_on_graph(flipped, []) == expected
            continue
        for damaged in [flipped, whole[:i]] if i >= header else [flipped]:
            with pytest.raises(tfgopt.Error, match="checksum" if i >= 4 else None):
                tfgopt.run_transform_on_graph(damaged, [])


def test_a_graph_with_only_debug_info_is_not_taken_for_text():
    field = b"*!" + b'"\t\tall text' * 3
    once = tfgopt.run_transform_on_graph(b"\x12\x00" + field, [])
    assert once.endswith(field)
    assert tfgopt.run_transform_on_graph(once, []) == once


def test_a_long_first_name_is_not_taken_for_text():
    data = tf.GraphDef(node=[{"name": "n" * 5000, "op": "NoOp"}]).SerializeToString()
    assert tfgopt.run_transform_on_graph(data, []) == data
