"""What a model takes, gives and costs."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from tfgopt._errors import InputError
from tfgopt._inspection.issues import describe_issues
from tfgopt._model import Model
from tfgopt._names import node_name
from tfgopt._options import InputShape

if TYPE_CHECKING:
    from tfgopt._records import Inspection, ModelInfo, SignatureInfo, SignatureTensor
    from tfgopt._signature import TensorSpec


def _sort_by_size(totals: Mapping[str, float]) -> dict[str, int]:
    return {key: int(n) for key, n in sorted(totals.items(), key=lambda item: -item[1])}


def _find_loader_roots(model: Model) -> list[str]:
    """Returns the nodes of a SavedModel that only its loader runs."""
    if not model.meta_graph or not model.is_saved_model:
        return []
    from tfgopt._formats.saved_model.fields import find_init_op

    proto = model.meta_graph.proto
    roots = find_init_op(proto), proto.saver_def.restore_op_name, proto.saver_def.save_tensor_name
    return list(model.graph.describe_nodes(node_name(root) for root in roots if root))


def _inspect_graph(model: Model, outputs: list[str], all_tensors: bool) -> Inspection:
    inspection = model.graph.inspect(outputs, all_tensors)
    if outputs and (roots := _find_loader_roots(model)):
        inspection["issues"].pop("unused_nodes", None)
        if unused := model.graph.inspect(outputs + roots)["issues"].get("unused_nodes"):
            inspection["issues"]["unused_nodes"] = unused
    for tensor in (*inspection["largest_weights"], *inspection["largest_activations"]):
        tensor["bytes"] = int(tensor["bytes"])
    return inspection


def _describe_signatures(model: Model) -> dict[str, SignatureInfo]:
    def describe(specs: dict[str, TensorSpec]) -> dict[str, SignatureTensor]:
        return {
            key: {"kind": spec.kind, "names": spec.names, "dtype": spec.dtype, "shape": spec.shape}
            for key, spec in specs.items()
        }

    return {
        name: {"inputs": describe(inputs), "outputs": describe(outputs), "method_name": method_name}
        for name, (inputs, outputs, method_name) in model.signatures.items()
    }


def inspect_model(
    model: Model,
    outputs: Sequence[str] = (),
    input_shapes: Sequence[InputShape] = (),
    all_tensors: bool = False,
) -> ModelInfo:
    """Counts what `outputs`, or else the likely ones, need. `input_shapes` change `model`."""
    if input_shapes:
        model.graph.set_input_shapes(
            (t, sizes) for name, sizes in input_shapes for t in model.find_tensors(name, "inputs")
        )
    summary = model.summarize()
    names = [t for name in outputs for t in model.find_tensors(name, "outputs")]
    names = names or summary["outputs"]
    try:
        inspection = _inspect_graph(model, names, all_tensors)
    except InputError as error:
        raise InputError(f"{model.path or 'the model'}: {error}") from None
    flops_by_op = _sort_by_size(inspection["flops_by_op"])
    info: ModelInfo = {
        "model": model.path,
        "format": model.graph.kind,
        "tags": list(model.tags),
        "checkpoint": model.checkpoint,
        "signatures": _describe_signatures(model),
        "outputs_are_guessed": not names,
        "bytes": summary["bytes"],
        "nodes": summary["nodes"],
        "functions": summary["functions"],
        "ops": _sort_by_size(summary["ops"]),
        "inputs": inspection["inputs"],
        "outputs": inspection["outputs"],
        "parameters": int(inspection["parameters"]),
        "flops": sum(flops_by_op.values()),
        "flops_by_op": flops_by_op,
        "uncounted_nodes": inspection["uncounted_nodes"],
        "tensor_bytes": _sort_by_size(inspection["tensor_bytes"]),
        "largest_weights": inspection["largest_weights"],
        "largest_activations": inspection["largest_activations"],
        "obstacles": describe_issues(inspection["issues"], inspection["inputs"]),
    }
    if all_tensors:
        info["tensors"] = inspection["tensors"]
    return info
