"""Writes OpRegistry.td from the op registry of the installed TensorFlow.

./dev python tools/generate_op_registry.py
"""

import json
import re
import struct
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import tensorflow as tf
from tensorflow.core.framework import op_def_pb2, types_pb2
from tensorflow.python.client import pywrap_tf_session
from tensorflow.python.framework import test_ops

TABLE = Path(__file__).resolve().parent.parent / "dialects/registry/generated/OpRegistry.td"
BUILTIN_TYPES = {
    "bool": "i1",
    "bfloat16": "bf16",
    "complex64": "complex<f32>",
    "complex128": "complex<f64>",
    **{f"float{bits}": f"f{bits}" for bits in (16, 32, 64)},
    **{f"int{bits}": f"i{bits}" for bits in (8, 16, 32, 64)},
    **{f"uint{bits}": f"ui{bits}" for bits in (8, 16, 32, 64)},
}
# A value of each kind of attribute, as the `tf` dialect writes it. Lists are empty.
SAMPLES = {
    "bool": "true",
    "float": "1.0 : f32",
    "func": "@f",
    "int": "1",
    "shape": "#tf_type.shape<>",
    "string": '""',
    "tensor": "dense<0> : tensor<i32>",
    "type": "f32",
}


def registered_ops() -> list[Any]:
    """TensorFlow's ops by name, without those that exist only for its own tests."""
    buffer = pywrap_tf_session.TF_GetBuffer(pywrap_tf_session.TF_GetAllOpList())
    ops = op_def_pb2.OpList.FromString(buffer).op
    for_tests = {name.rstrip("_") for name in vars(test_ops)} - set(dir(tf.raw_ops))
    for_tests.add("Namespace>TestStringOutput")
    # The TFLite converter registers these when it first runs.
    left_out = for_tests | {
        "TFLite_Detection_PostProcess",
        "UnidirectionalSequenceLstm",
        "UnidirectionalSequenceRnn",
    }
    return sorted((op for op in ops if op.name not in left_out), key=lambda op: op.name)


def mlir_type(dtype: int) -> str:
    if dtype == types_pb2.DT_INVALID:
        return "!tf_type.tensor"
    name = tf.as_dtype(dtype).name
    return BUILTIN_TYPES.get(name, f"!tf_type.{name}")


def mlir_scalar(kind: str, value: Any) -> str:
    match kind:
        case "i":
            return str(value)
        case "b":
            return str(value).lower()
        case "s":
            return json.dumps(value.decode())
        case "f":  # By its bits, which also covers the infinities.
            return f"0x{struct.pack('>f', value).hex().upper()} : f32"
        case "type":
            return mlir_type(value)
        case "shape":
            dims = "*" if value.unknown_rank else "x".join(str(dim.size) for dim in value.dim)
            return f"#tf_type.shape<{dims}>"
        case "tensor":
            array = tf.make_ndarray(value)
            type_text = "x".join([*map(str, array.shape), mlir_type(value.dtype)])
            return f"dense<{array.tolist()}> : tensor<{type_text}>"
    raise ValueError(f"no MLIR form for a default of kind {kind}")


def mlir_attribute(value: Any) -> str:
    kind = value.WhichOneof("value")
    if kind != "list":
        return mlir_scalar(kind, getattr(value, kind))
    items = [mlir_scalar(f.name, item) for f, values in value.list.ListFields() for item in values]
    return f"[{', '.join(items)}]"


def find_properties(op: Any) -> set[str] | None:
    """The attributes that TensorFlow's `tf` dialect prints as `<{...}>`.

    None if that dialect does not define the op. Its parser drops the properties that an op lacks,
    and the error for a malformed function shows what was kept.
    """
    given = [f'"{attr.name}" = {SAMPLES.get(attr.type, "[]")}' for attr in op.attr]
    probe = f'"tf.{op.name}"() <{{{", ".join([*given, "undefined"])}}}> : () -> ()'
    try:
        tf.mlir.experimental.run_pass_pipeline(f'"func.func"() ({{ {probe} }}) : () -> ()', "")
    except tf.errors.UnknownError as error:
        if "this operation has empty properties" in error.message:
            return set()
        if kept := re.search(r'"tf\.\w+"\(\)(.*)', error.message):
            return None if "undefined" in kept[1] else set(re.findall(r"(\w+) = ", kept[1]))
    raise ValueError(f"cannot tell the properties of {op.name}")


def listed(items: Iterable[str]) -> str:
    return "[" + ", ".join(items) + "]"


def arg_row(arg: Any) -> str:
    if arg.type_list_attr:
        row = f'ListArg<"{arg.name}", "{arg.type_list_attr}">'
    elif arg.type_attr:
        row = f'TypedArg<"{arg.name}", "{arg.type_attr}">'
    else:
        row = f'FixedArg<"{arg.name}", {arg.type}>'
    if arg.number_attr:
        row = f'Times<"{arg.number_attr}", {row}>'
    return f"Ref<{row}>" if arg.is_ref else row


def attr_row(attr: Any, is_property: bool) -> str:
    default = mlir_attribute(attr.default_value) if attr.HasField("default_value") else ""
    allowed = sum({1 << dtype for dtype in attr.allowed_values.list.type})
    fields = [json.dumps(attr.name), json.dumps(attr.type)]
    if default or allowed:
        fields.append(json.dumps(default))
    if allowed:
        fields.append(hex(allowed))
    return f"{'PropertyDef' if is_property else 'AttributeDef'}<{', '.join(fields)}>"


def op_row(op: Any) -> str:
    properties = find_properties(op)
    has = {
        "Stateful": op.is_stateful,
        "Commutative": op.is_commutative,
        "Typed": properties is not None,
        "OperandSegments": "operandSegmentSizes" in (properties or ()),
        "ResultSegments": "resultSegmentSizes" in (properties or ()),
    }
    fields = [
        listed(json.dumps(flag) for flag, is_set in has.items() if is_set),
        listed(map(arg_row, op.input_arg)),
        listed(map(arg_row, op.output_arg)),
        listed(attr_row(attr, attr.name in (properties or ())) for attr in op.attr),
    ]
    return f"def Sig_{op.name} : Signature<{', '.join(fields)}>;\n"


def render() -> str:
    header = f"// Generated by tools/generate_op_registry.py from TensorFlow {tf.__version__}.\n"
    return f'{header}\ninclude "registry/OpSignature.td"\n\n' + "".join(
        map(op_row, registered_ops())
    )


if __name__ == "__main__":
    TABLE.write_text(render())
