"""The fields of TensorFlow Serving's PredictionLog that say which signature a request needs."""

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

from tfgopt._formats.schema import Proto

_Field = descriptor_pb2.FieldDescriptorProto
_SCALAR_TYPES = {
    "bool": _Field.TYPE_BOOL,
    "bytes": _Field.TYPE_BYTES,
    "int64": _Field.TYPE_INT64,
    "string": _Field.TYPE_STRING,
}
# By message and field name, the field's number and type. `[]` marks a repeated field.
_MESSAGES = {
    "PredictionLog": {
        "classify_log": (2, "ExampleLog"),
        "regress_log": (3, "ExampleLog"),
        "multi_inference_log": (4, "MultiInferenceLog"),
        "session_run_log": (5, "SessionRunLog"),
        "predict_log": (6, "PredictLog"),
        "predict_streamed_log": (7, "PredictLog"),
    },
    "ModelSpec": {"signature_name": (3, "string")},
    "PredictLog": {"requests": (1, "PredictRequest[]")},
    "PredictRequest": {
        "model_spec": (1, "ModelSpec"),
        "inputs": (2, "TensorEntry[]"),
        "output_filter": (3, "string[]"),
        "streamed_options": (5, "StreamedOptions"),
    },
    "StreamedOptions": {"is_split": (1, "bool")},
    "TensorEntry": {"key": (1, "string"), "value": (2, "Tensor")},
    "Tensor": {"dtype": (1, "int64"), "tensor_shape": (2, "Shape")},
    "Shape": {"dim": (2, "Dim[]")},
    "Dim": {"size": (1, "int64")},
    "ExampleLog": {"request": (1, "ExampleRequest")},
    "ExampleRequest": {"model_spec": (1, "ModelSpec"), "input": (2, "Input")},
    "Input": {"plain": (1, "ExampleList"), "with_context": (2, "ExampleList")},
    "ExampleList": {"examples": (1, "bytes[]")},
    "MultiInferenceLog": {"request": (1, "MultiInferenceRequest")},
    "MultiInferenceRequest": {"tasks": (1, "Task[]"), "input": (2, "Input")},
    "Task": {"model_spec": (1, "ModelSpec"), "method_name": (2, "string")},
    "SessionRunLog": {"request": (1, "SessionRunRequest")},
    "SessionRunRequest": {
        "model_spec": (1, "ModelSpec"),
        "feed": (2, "TensorEntry[]"),
        "fetch": (3, "string[]"),
        "target": (4, "string[]"),
        "tensor_name_is_alias": (6, "bool"),
    },
}


def _build_log_class() -> Proto:
    file = descriptor_pb2.FileDescriptorProto(name="prediction_log.proto", syntax="proto3")
    for message_name, fields in _MESSAGES.items():
        message = file.message_type.add(name=message_name)
        for name, (number, declared_type) in fields.items():
            type_name = declared_type.removesuffix("[]")
            label = _Field.LABEL_OPTIONAL if type_name == declared_type else _Field.LABEL_REPEATED
            field = message.field.add(name=name, number=number, label=label)
            field.type = _SCALAR_TYPES.get(type_name, _Field.TYPE_MESSAGE)
            if type_name not in _SCALAR_TYPES:
                field.type_name = f".{type_name}"
    pool = descriptor_pool.DescriptorPool()
    pool.Add(file)
    return message_factory.GetMessageClass(pool.FindMessageTypeByName("PredictionLog"))


PredictionLog = _build_log_class()
