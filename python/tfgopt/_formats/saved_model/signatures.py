"""Reads a MetaGraph's signatures, and changes them as the graph's interface changes."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from tfgopt._errors import InputError
from tfgopt._formats import schema
from tfgopt._formats.saved_model.fields import LOADER_SIGNATURES
from tfgopt._formats.schema import Proto
from tfgopt._formatting import format_names
from tfgopt._graph import Graph
from tfgopt._names import node_name, tensor_name
from tfgopt._signature import Signature, TensorSpec

DEFAULT_KEY = "serving_default"
PREDICT = "tensorflow/serving/predict"


def get_tensor_names(info: Proto) -> list[str]:
    sparse = info.coo_sparse
    names = [
        info.name,
        sparse.indices_tensor_name,
        sparse.values_tensor_name,
        sparse.dense_shape_tensor_name,
        *(name for part in info.composite_tensor.components for name in get_tensor_names(part)),
    ]
    return [name for name in names if name]


def list_tensor_names(entries: Iterable[Proto]) -> list[str]:
    return sorted({name for entry in entries for name in get_tensor_names(entry.value)})


def get_public(meta: Proto) -> dict[str, Proto]:
    """Returns the signatures by key, but for those that only loaders read."""
    signatures = schema.as_dict(meta.signature_def)
    return {key: value for key, value in signatures.items() if key not in LOADER_SIGNATURES}


def get_inputs(meta: Proto) -> list[Proto]:
    return [entry for signature in get_public(meta).values() for entry in signature.inputs]


def get_outputs(meta: Proto) -> list[Proto]:
    return [entry for signature in get_public(meta).values() for entry in signature.outputs]


def describe(meta: Proto) -> dict[str, Signature]:
    def spec(info: Proto) -> TensorSpec:
        shape = schema.read_shape(info.tensor_shape)
        return TensorSpec(
            "dense" if info.name else "sparse" if info.HasField("coo_sparse") else "composite",
            tuple(get_tensor_names(info)),
            schema.get_dtype_name(info.dtype),
            shape and tuple(None if size < 0 else size for size in shape),
        )

    def specs(entries: Iterable[Proto]) -> dict[str, TensorSpec]:
        return {key: spec(info) for key, info in schema.as_dict(entries).items()}

    return {
        key: Signature(specs(signature.inputs), specs(signature.outputs), signature.method_name)
        for key, signature in get_public(meta).items()
    }


def select(meta: Proto, keys: Collection[str], location: str) -> bool:
    """Drops the public signatures but `keys`. True if there were any."""
    public = get_public(meta)
    for key in keys:
        if key not in public:
            held = f"it has {', '.join(map(repr, public))}" if public else "it has none"
            raise InputError(f"{location}: has no signature '{key}'; {held}")
    dropped = public.keys() - keys
    schema.retain(meta.signature_def, (e for e in meta.signature_def if e.key not in dropped))
    return bool(dropped)


def translate(names: Sequence[str], entries: Sequence[Proto], graph: Graph) -> list[list[str]]:
    """For each name, the tensors that have it as their key, unless it is also a node's name."""
    by_key = {name: list_tensor_names(e for e in entries if e.key == name) for name in names}
    nodes = graph.describe_nodes(names) if any(by_key.values()) else {}
    return [by_key[name] if by_key[name] and name not in nodes else [name] for name in names]


def _get_tensor_infos(entry: Proto) -> set[str]:
    return set(map(tensor_name, get_tensor_names(entry.value)))


def drop_inputs(meta: Proto, tensors: Iterable[str], location: str) -> None:
    gone = set(map(tensor_name, tensors))
    for signature in get_public(meta).values():
        keys = {entry.key for entry in signature.inputs if _get_tensor_infos(entry) & gone}
        for entry in signature.inputs:
            if entry.key in keys and (left := _get_tensor_infos(entry) - gone):
                raise InputError(
                    f"{location}: only a part of the input '{entry.key}' is set; "
                    f"it also has {format_names(sorted(left))}"
                )
        for field in (signature.inputs, signature.defaults):
            schema.retain(field, (entry for entry in field if entry.key not in keys))


def narrow(meta: Proto, outputs: Iterable[str]) -> bool:
    """Leaves only `outputs` in the signatures. False, with no change, unless they have all."""
    requested = set(map(tensor_name, outputs))

    def choose(entries: Iterable[Proto]) -> list[Proto]:
        return [e for e in entries if _get_tensor_infos(e) <= requested]

    if requested != set(map(tensor_name, list_tensor_names(choose(get_outputs(meta))))):
        return False
    for signature in get_public(meta).values():
        schema.retain(signature.outputs, choose(signature.outputs))
    select(meta, [key for key, signature in get_public(meta).items() if signature.outputs], "")
    return True


def _infer_infos(graph: Graph, tensors: Iterable[str]) -> dict[str, Proto]:
    """The TensorInfos of those of `tensors` that exist. A node stands for all its outputs."""
    tensors = list(tensors)
    nodes = graph.describe_nodes(map(node_name, tensors), infer_shapes=True)
    infos = {}
    for tensor in tensors:
        node = node_name(tensor)
        for index, output in enumerate(nodes.get(node, [])):
            if tensor in (node, name := f"{node}:{index}"):
                shape = schema.make_shape(output["shape"])
                infos[name] = schema.new(
                    "TensorInfo", name=name, dtype=output["dtype"], tensor_shape=shape
                )
    return infos


def _choose_method_name(public: Mapping[str, Proto]) -> str:
    """Returns the method name that all have, or else that of the default signature."""
    names: set[str] = {signature.method_name for signature in public.values()}
    if len(names) > 1 and DEFAULT_KEY in public:
        names = {public[DEFAULT_KEY].method_name}
    return names.pop() if len(names) == 1 else PREDICT


def replace_all(meta: Proto, graph: Graph, inputs: Iterable[str], outputs: Iterable[str]) -> None:
    """Makes one signature for these tensors. Those that had a key keep it, and stay together."""
    public = get_public(meta)
    signature = schema.new("SignatureDef", method_name=_choose_method_name(public))
    for field, tensors, old in [
        (signature.inputs, inputs, get_inputs(meta)),
        (signature.outputs, outputs, get_outputs(meta)),
    ]:
        infos = _infer_infos(graph, tensors)
        by_key: dict[str, Proto] = {}
        unnamed = dict(infos)
        for entry in old:
            names = _get_tensor_infos(entry)
            if entry.key not in by_key and names <= infos.keys() and names & unnamed.keys():
                by_key[entry.key] = infos.get(tensor_name(entry.value.name), entry.value)
                for name in names:
                    unnamed.pop(name, None)
        for name, info in unnamed.items():
            key = name.removesuffix(":0")
            while key in by_key:
                key += "_"
            by_key[key] = info
        for key, info in by_key.items():
            field.add(key=key, value=info)
    if len(public) == 1:
        keys = {entry.key for entry in signature.inputs}
        signature.defaults.extend(e for e in next(iter(public.values())).defaults if e.key in keys)
    select(meta, [], "")
    meta.signature_def.add(
        key=next(iter(public)) if len(public) == 1 else DEFAULT_KEY, value=signature
    )


def are_shapes_compatible(a: Sequence[int] | None, b: Sequence[int] | None) -> bool:
    """None is an unknown rank, and a negative size an unknown one."""
    if a is None or b is None:
        return True
    return len(a) == len(b) and all(m == n or min(m, n) < 0 for m, n in zip(a, b, strict=True))


def _merge_shape(info: Proto, inferred_info: Proto) -> None:
    """Adds the sizes of `inferred_info` to `info`, whose own may be ones that inference lacks."""
    declared = schema.read_shape(info.tensor_shape)
    inferred = schema.read_shape(inferred_info.tensor_shape)
    if inferred is not None and are_shapes_compatible(declared, inferred):
        sizes = inferred if declared is None else list(map(max, declared, inferred, strict=True))
        info.tensor_shape.CopyFrom(schema.make_shape(sizes))


def refine_shapes(meta: Proto, graph: Graph, tensors: Collection[str]) -> None:
    """Gives the inputs among `tensors`, and their signatures' outputs, the graph's shapes."""
    infos = _infer_infos(graph, [*tensors, *list_tensor_names(get_outputs(meta))])
    changed = set(map(tensor_name, tensors))
    placeholders = set(map(tensor_name, graph.summarize()["inputs"]))
    for signature in get_public(meta).values():
        for entry in signature.inputs:
            if (name := tensor_name(entry.value.name)) in changed and name in infos:
                entry.value.tensor_shape.CopyFrom(infos[name].tensor_shape)
        inputs = set(map(tensor_name, list_tensor_names(signature.inputs)))
        # A computed tensor may be fed with another shape than the one that is inferred for it.
        if inputs & changed and inputs <= placeholders | changed:
            for entry in signature.outputs:
                if info := infos.get(tensor_name(entry.value.name)):
                    _merge_shape(entry.value, info)
