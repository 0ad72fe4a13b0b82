"""Selects the warm-up requests that fit a model. TensorFlow Serving fails to load on any other."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from google.protobuf.message import DecodeError

from tfgopt._errors import InputError
from tfgopt._formats import schema, tfrecord
from tfgopt._formats.saved_model import signatures
from tfgopt._formats.saved_model.prediction_log import PredictionLog
from tfgopt._formats.schema import Proto
from tfgopt._formatting import format_count, format_names
from tfgopt._names import node_name, tensor_name

CLASSIFY, REGRESS = "tensorflow/serving/classify", "tensorflow/serving/regress"
# By method, the outputs that its signature may have. It needs at least one.
METHOD_OUTPUTS = {CLASSIFY: {"classes", "scores"}, REGRESS: {"outputs"}}

#: By key, a dtype and a shape. The shape is None if it is not to be checked.
type Feeds = Mapping[str, tuple[int, Sequence[int] | None]]


class _RequestMismatchError(Exception):
    """A request does not fit the signatures."""


def _get_signature(meta: Proto, model_spec: Proto) -> Proto:
    key = model_spec.signature_name or signatures.DEFAULT_KEY
    if (signature := signatures.get_public(meta).get(key)) is None:
        raise _RequestMismatchError(f"there is no signature '{key}'")
    return signature


def _read_feeds(entries: Iterable[Proto]) -> Feeds:
    return {e.key: (e.value.dtype, [d.size for d in e.value.tensor_shape.dim]) for e in entries}


def _check_known(names: Iterable[str], known: Collection[str], role: str) -> None:
    for name in names:
        if name not in known:
            raise _RequestMismatchError(f"there is no {role} '{name}'")


def _check_feeds(feeds: Feeds, infos: Mapping[str, Proto]) -> None:
    _check_known(feeds, infos, "input")
    for key, (dtype, shape) in feeds.items():
        expected_dtype = infos[key].dtype % schema.REF_OFFSET
        expected_shape = schema.read_shape(infos[key].tensor_shape)
        if dtype != expected_dtype or not signatures.are_shapes_compatible(shape, expected_shape):
            raise _RequestMismatchError(
                f"the input '{key}' is {schema.describe_type(expected_dtype, expected_shape)}, "
                f"not {schema.describe_type(dtype, shape)}"
            )


def _check_inputs(feeds: Feeds, signature: Proto) -> None:
    infos = schema.as_dict(signature.inputs)
    _check_feeds(feeds, infos)
    if missing := infos.keys() - feeds.keys() - {entry.key for entry in signature.defaults}:
        raise _RequestMismatchError(f"the input '{min(missing)}' has no value")


def _check_predict(meta: Proto, request: Proto) -> None:
    signature, feeds = _get_signature(meta, request.model_spec), _read_feeds(request.inputs)
    if request.streamed_options.is_split:
        # Such a request holds only slices of some of the inputs.
        dtypes = {key: (dtype, None) for key, (dtype, _) in feeds.items()}
        _check_feeds(dtypes, schema.as_dict(signature.inputs))
    else:
        _check_inputs(feeds, signature)
    _check_known(request.output_filter, schema.as_dict(signature.outputs), "output")


def _check_examples(meta: Proto, model_spec: Proto, examples: Proto, method_name: str) -> None:
    signature = _get_signature(meta, model_spec)
    example_count = len(examples.plain.examples) + len(examples.with_context.examples)
    _check_inputs({"inputs": (schema.STRING, [example_count])}, signature)
    allowed, keys = METHOD_OUTPUTS.get(method_name, set()), schema.as_dict(signature.outputs).keys()
    if not keys & allowed or len(keys) > len(allowed):
        raise _RequestMismatchError(f"the outputs are not those of the method '{method_name}'")


def _check_session_run(meta: Proto, request: Proto) -> None:
    feeds = _read_feeds(request.feed)
    if request.tensor_name_is_alias:
        signature = _get_signature(meta, request.model_spec)
        _check_feeds(feeds, schema.as_dict(signature.inputs))
        _check_known([*request.fetch, *request.target], schema.as_dict(signature.outputs), "output")
        return
    infos = {tensor_name(entry.value.name): entry.value for entry in signatures.get_inputs(meta)}
    _check_feeds({tensor_name(name): feed for name, feed in feeds.items()}, infos)
    outputs = set(map(tensor_name, signatures.list_tensor_names(signatures.get_outputs(meta))))
    _check_known(map(tensor_name, request.fetch), outputs, "output")
    _check_known(request.target, set(map(node_name, outputs)), "output")


def _check_log(meta: Proto, log: Proto) -> None:
    for request in [*log.predict_log.requests, *log.predict_streamed_log.requests]:
        _check_predict(meta, request)
    for field, method_name in (("classify_log", CLASSIFY), ("regress_log", REGRESS)):
        if log.HasField(field):
            request = getattr(log, field).request
            _check_examples(meta, request.model_spec, request.input, method_name)
    request = log.multi_inference_log.request
    for task in request.tasks:
        _check_examples(meta, task.model_spec, request.input, task.method_name)
    if log.HasField("session_run_log"):
        _check_session_run(meta, log.session_run_log.request)


def _read_logs(data: memoryview, path: str) -> Iterator[tuple[bytes, Proto]]:
    for index, record in enumerate(tfrecord.read_records(data, path)):
        try:
            yield record.encoded, PredictionLog.FromString(record.payload)
        except DecodeError:
            raise InputError(f"{path}: record {index} is not a PredictionLog") from None


def select_requests(data: memoryview, meta: Proto, path: str) -> tuple[bytes, list[str]]:
    """Returns the TFRecord file `data` with only the requests that fit `meta`, and notes."""
    kept, reasons = [], []
    try:
        for encoded, log in _read_logs(data, path):
            try:
                _check_log(meta, log)
                kept.append(encoded)
            except _RequestMismatchError as error:
                reasons.append(str(error))
    except InputError as error:
        return bytes(data), [f"the warm-up requests are copied unchecked: {error}"]
    total = format_count(len(kept) + len(reasons), "warm-up request")
    note = (
        f"dropped {len(reasons)} of {total}, on which TensorFlow Serving would fail to load: "
        f"{format_names(list(dict.fromkeys(reasons)))}"
    )
    return b"".join(kept), [note] if reasons else []
