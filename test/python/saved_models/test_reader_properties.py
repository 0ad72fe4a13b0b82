"""Properties of the checkpoint reader, on seeded random tables, tensors and damage."""

import contextlib
import math
import os
import random

import numpy as np
import pytest
import tensorflow as tf
import tfgopt
from google.protobuf.descriptor import FieldDescriptor
from search_settings import SCALE, SEED
from tfgopt._formats import schema
from tfgopt._formats.checkpoint import table
from tfgopt._formats.checkpoint.bundle import write_bundle
from tfgopt._formats.checkpoint.locate import open_checkpoint

from .checkpoints import NUMBERS

EDGES = [-(2**63), -(2**31), -2, -1, 0, 1, 2, 3, 7, 21, 2**31 - 1, 2**40, 2**62, 2**63 - 1]

either_format = pytest.mark.parametrize("is_bundle", [False, True], ids=["V1", "bundle"])


def draws(count):
    return (random.Random(f"{SEED}.{number}") for number in range(count * SCALE))


def draw_array(rng):
    shape = [rng.choice([1, 2, 3, 5]) for _ in range(rng.randrange(4))]
    count, dtype = math.prod(shape), rng.choice([*NUMBERS, "object", "object"])
    if dtype == "object":
        values = [rng.randbytes(rng.choice([0, 1, 200])) for _ in range(count)]
    else:
        values = [rng.randrange(100) for _ in range(count)]
    return np.array(values, object).astype(dtype).reshape(shape)


def draw_part(rng, shape):
    starts = [rng.randrange(size) for size in shape]
    return tuple((s, rng.randint(1, size - s)) for s, size in zip(starts, shape, strict=True))


def select(array, part):
    return array[(*(slice(start, start + length) for start, length in part), ...)]


def cut(rng, part):
    """Disjoint parts that cover `part`."""
    axes = [axis for axis, (_, length) in enumerate(part) if length > 1]
    if not axes or rng.random() < 0.4:
        return [part]
    axis = rng.choice(axes)
    start, length = part[axis]
    first = rng.randrange(1, length)
    halves = (start, first), (start + first, length - first)
    return [p for half in halves for p in cut(rng, (*part[:axis], half, *part[axis + 1 :]))]


def save(rng, prefix, is_bundle):
    """Has TensorFlow write random arrays in random slices, and returns them."""
    arrays = {f"é/{i}{'x' * rng.randrange(3)}": draw_array(rng) for i in range(rng.randint(1, 4))}
    names, specs, values = [], [], []
    for name, array in arrays.items():
        parts = cut(rng, tuple((0, size) for size in array.shape))
        for part in parts:
            extents = ":".join(f"{start},{length}" for start, length in part)
            names.append(name)
            specs.append(" ".join([*map(str, array.shape), extents]) if len(parts) > 1 else "")
            values.append(tf.constant(select(array, part), tf.as_dtype(array.dtype)))
    if is_bundle:
        tf.raw_ops.SaveV2(prefix=prefix, tensor_names=names, shape_and_slices=specs, tensors=values)
    else:
        tf.raw_ops.SaveSlices(
            filename=prefix, tensor_names=names, shapes_and_slices=specs, data=values
        )
    return arrays


def load(prefix):
    return open_checkpoint(prefix, os.path.dirname(prefix))


def assert_holds(tensor, array):
    assert (tensor.dtype, tensor.shape) == (tf.as_dtype(array.dtype).as_datatype_enum, array.shape)
    if array.dtype == object:
        assert tensor.strings() == array.ravel().tolist()
    else:
        assert bytes(tensor.join()) == array.tobytes()


def test_a_table_reads_back(monkeypatch):
    for rng in draws(200):
        monkeypatch.setattr(table, "BLOCK_SIZE", rng.choice([1, 100, 10_000]))
        sizes = [0, 1, 2, 127, 128, 300]
        records = {
            rng.randbytes(rng.choice(sizes)): rng.randbytes(rng.choice(sizes))
            for _ in range(rng.randrange(20))
        }
        assert table.read_table(memoryview(table.encode_table(records)), "") == records


@either_format
def test_any_part_reads_as_tensorflow_wrote_it(is_bundle, tmp_path):
    for number, rng in enumerate(draws(100)):
        prefix = str(tmp_path / str(number))
        arrays = save(rng, prefix, is_bundle)
        checkpoint = load(prefix)
        assert checkpoint.entries.keys() == arrays.keys()
        write_bundle(checkpoint, f"{prefix}-copy")
        for name, array in arrays.items():
            assert_holds(checkpoint.read(name), array)
            part = draw_part(rng, array.shape)
            assert_holds(checkpoint.read(name, part), select(array, part))
            copied = tf.train.load_variable(f"{prefix}-copy", name)
            assert np.asarray(copied, array.dtype).tolist() == array.tolist()


@either_format
def test_damage_never_gives_a_wrong_value(is_bundle, tmp_path):
    for number, rng in enumerate(draws(20)):
        prefix = str(tmp_path / f"{number}-")
        arrays = save(rng, prefix, is_bundle)
        for path in tmp_path.glob(f"{number}-*"):
            whole = path.read_bytes()
            for _ in range(30):
                start = rng.randrange(len(whole))
                end = rng.choice([start, start + 1, start + 1, start + 8, len(whole)])
                path.write_bytes(whole[:start] + rng.randbytes(rng.choice([0, 1, 8])) + whole[end:])
                with contextlib.suppress(tfgopt.InputError):
                    checkpoint = load(prefix)
                    for name, array in arrays.items():
                        assert_holds(checkpoint.read(name), array)
            path.write_bytes(whole)


def list_messages(message):
    yield message
    for field, value in message.ListFields():
        if field.message_type:
            for inner in value if field.is_repeated else [value]:
                yield from list_messages(inner)


def spoil(rng, root):
    message = rng.choice([*list_messages(root)])
    field = rng.choice(message.DESCRIPTOR.fields)
    if field.is_repeated and (items := getattr(message, field.name)):
        index = rng.randrange(len(items))
        items.append(items[index]) if rng.random() < 0.5 else items.pop(index)
    elif (
        field.is_repeated or field.message_type or field.cpp_type == FieldDescriptor.CPPTYPE_STRING
    ):
        message.ClearField(field.name)
    else:
        with contextlib.suppress(ValueError, TypeError):
            setattr(message, field.name, rng.choice(EDGES))


@either_format
def test_wrong_fields_with_right_checksums_give_an_error_or_a_whole_tensor(is_bundle, tmp_path):
    refused = 0
    for number, rng in enumerate(draws(20)):
        prefix = str(tmp_path / str(number))
        save(rng, prefix, is_bundle)
        path = tmp_path / f"{number}{'.index' * is_bundle}"
        records = {
            k: bytes(v) for k, v in table.read_table(memoryview(path.read_bytes()), "").items()
        }
        for _ in range(60):
            key = rng.choice([*records])
            kind = ("BundleEntry" if key else "BundleHeader") if is_bundle else "SavedTensorSlices"
            record = schema.parse(kind, records[key], "")
            for _ in range(rng.randint(1, 3)):
                spoil(rng, record)
            path.write_bytes(table.encode_table({**records, key: record.SerializeToString()}))
            try:
                read_all(load(prefix))
            except tfgopt.InputError:
                refused += 1
    assert refused > 200 * SCALE


def read_all(checkpoint):
    for name, entry in checkpoint.entries.items():
        tensor = checkpoint.read(name)
        assert (tensor.dtype, tensor.shape) == (entry.dtype, entry.shape)
        if tensor.dtype == schema.STRING:
            assert len(tensor.strings()) == math.prod(entry.shape)
        elif schema.get_dtype_name(tensor.dtype) in NUMBERS:
            assert tensor.size == math.prod(entry.shape) * tf.as_dtype(tensor.dtype).size
