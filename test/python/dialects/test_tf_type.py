"""Types and attributes as classes, and constants as arrays."""

import gc
import re
from pathlib import Path

import numpy as np
import pytest
import tensorflow.compat.v1 as tf
import tfgopt
from sample_graphs import constants
from tfgopt import ir
from tfgopt.dialects import tf_type, tfg
from tfgopt.dialects.tf_type import DType

DIALECTS = Path(__file__).parents[3] / "dialects" / "TFType"
NUMERIC = "bool int8 int16 int32 int64 uint8 uint16 uint32 uint64 float16 bfloat16 float32 float64"
NUMERIC = [*NUMERIC.split(), "complex64", "complex128"]


def test_each_tablegen_record_has_a_class():
    for file, suffix in (("TFTypeTypes.td", "Type"), ("TFTypeAttributes.td", "Attr")):
        records = re.findall(r"^def TFType_(\w+)", (DIALECTS / file).read_text(), re.M)
        assert len(records) > 5
        assert {name.removesuffix(suffix) + suffix for name in records} <= set(tf_type.__all__)


def test_dtypes_are_tensorflows(context):
    count = len(re.findall("Case<", (DIALECTS / "TFTypeEnums.td").read_text().split("\ndef ")[1]))
    assert len(DType) == count
    for dtype in list(DType)[1:]:
        assert tf.as_dtype(dtype.value).name == dtype.name
        assert DType.of(tf.as_dtype(dtype.value)) is DType.of(dtype.to_type()) is dtype
        assert tf_type.RefType.get(dtype).dtype is dtype
    assert DType.float32 == np.float32 and DType.float32 == "float32" and DType.int32 != "nonsense"
    with pytest.raises(TypeError, match="'f32' is not a dtype"):
        DType.of("f32")


def test_the_bindings_hand_out_our_classes(context):
    handle = ir.Type.parse("!tf_type.resource<tensor<?x2xf32>>")
    assert isinstance(handle, tf_type.ResourceType)
    assert handle.subtypes == [tf_type.tensor("float32", [None, 2])]
    assert handle == tf_type.ResourceType.get(handle.subtypes) != tf_type.VariantType.get()
    assert isinstance(ir.Type.parse("!tf_type.control"), tf_type.ControlType)
    assert isinstance(ir.Attribute.parse("#tf_type.shape<2>"), tf_type.ShapeAttr)
    with pytest.raises(ValueError, match="cannot cast f32 to ControlType"):
        tf_type.ControlType(ir.F32Type.get())


def test_attributes_give_back_their_fields(context):
    for shape in (None, (), (None, 0, 3), (0, 1)):
        assert tf_type.ShapeAttr.get(shape).value == shape
    version = tf_type.VersionAttr.get(27, 12, [14, 15])
    assert (version.producer, version.min_consumer, version.bad_consumers) == (27, 12, [14, 15])
    function = tf_type.FuncAttr.get('a "b"', {"T": tf_type.PlaceholderAttr.get("U")})
    assert (function.name, function.attrs["T"].name) == ('a "b"', "U")
    full = tf_type.FullTypeAttr.get('product<var "T">')
    assert (full.constructor, full.literal, full.args[0].literal) == ("product", None, "T")
    assert tf_type.GpuDeviceMetadataAttr.get(8, 6).capability == (8, 6)


@pytest.mark.parametrize("shape", [(), (0, 3), (1,), (2, 3), (40, 50)])
@pytest.mark.parametrize("dtype", NUMERIC)
def test_arrays_agree_with_tensorflow(module, dtype, shape):
    array = np.random.default_rng(0).integers(0, 3, shape).astype(DType[dtype].to_numpy())
    for name, given in (("a", array), ("transposed", array.T), ("splat", np.ones_like(array))):
        tfg.op.Const(given, name=name)
        data = tfgopt.export_graph(module)
        written = tf.make_ndarray(tf.GraphDef.FromString(data).node[-1].attr["value"].tensor)
        read = tfg.find(tfgopt.import_graph(data), name).output.constant
        for actual in (written, read):
            np.testing.assert_array_equal(actual, given, strict=True)


def test_python_values_convert_as_in_tensorflow(context):
    for value in (1, 1.5, True, 2**40, [[1, 2]], [b"a\0", "é"], "text", ["same", "same"], []):
        expected = tf.make_ndarray(tf.make_tensor_proto(value))
        np.testing.assert_array_equal(
            tf_type.to_numpy(tf_type.from_numpy(value)), expected, strict=True
        )
    assert tf_type.to_numpy(tf_type.from_numpy(np.array([1], ">i4"))) == [1]
    for value, dtype in (
        (1.5, "int32"),
        (300, "uint8"),
        (1j, "float32"),
        ("1", "int32"),
        (1, "string"),
    ):
        with pytest.raises(TypeError, match="cannot be converted"):
            tf_type.from_numpy(value, dtype)


def test_a_large_array_is_shared_and_frozen(context):
    whole = np.arange(4096, dtype=np.float32)
    attr = tf_type.from_numpy(whole[1024:])
    assert np.shares_memory(tf_type.to_numpy(attr), whole)
    with pytest.raises(ValueError, match="read-only"):
        whole[2000] = 0
    small = np.ones(3)
    tf_type.from_numpy(small)
    assert small.flags.writeable


@pytest.mark.parametrize("size", [2, 2000])
def test_a_quantized_constant_has_no_array(context, size):
    proto = tf.make_tensor_proto(np.arange(size).astype(np.uint8))
    proto.dtype = DType.quint8.value
    (node,) = tfg.nodes(tfgopt.import_graph(constants([proto])))
    assert node.output.constant is None
    with pytest.raises(TypeError, match="cannot be read"):
        tf_type.to_numpy(node.attrs["value"])


def test_an_array_points_into_the_input_and_outlives_the_module():
    weights = np.arange(1 << 20, dtype=np.float32)
    data = constants([tf.make_tensor_proto(weights)]).SerializeToString()
    array = next(tfg.nodes(tfgopt.import_graph(data, context=ir.Context()))).output.constant
    assert np.shares_memory(array, np.frombuffer(data, np.uint8)) and not array.flags.writeable
    del data
    gc.collect()
    np.testing.assert_array_equal(array, weights)
