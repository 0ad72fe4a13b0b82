"""The parts of a MetaGraphDef that name nodes: the init op, assets and collections."""

from collections.abc import Collection

from tfgopt._formats import schema
from tfgopt._formats.schema import Proto
from tfgopt._names import node_name

INIT_OP_SIGNATURE = "__saved_model_init_op"
TRAIN_OP_SIGNATURE = "__saved_model_train_op"
LOADER_SIGNATURES = (INIT_OP_SIGNATURE, TRAIN_OP_SIGNATURE)
MAIN_OP = "saved_model_main_op"
INIT_OP_COLLECTIONS = (MAIN_OP, "legacy_init_op")
ASSETS = "saved_model_assets"
TABLE_INITIALIZERS = "table_initializer"
VARIABLES, LOCAL_VARIABLES = "variables", "local_variables"
# TensorFlow decodes the bytes in these, and fails if they name a node that is gone.
VARIABLE_COLLECTIONS = (
    VARIABLES,
    LOCAL_VARIABLES,
    "trainable_variables",
    "model_variables",
    "moving_average_variables",
    "metric_variables",
    "global_step",
)
TRAINING_COLLECTIONS = ("cond_context", "while_context", "queue_runners")
# The lists of nodes that TensorFlow fills itself. Any other is the user's.
STANDARD_COLLECTIONS = frozenset(
    {
        *INIT_OP_COLLECTIONS,
        *VARIABLE_COLLECTIONS,
        TABLE_INITIALIZERS,
        "asset_filepaths",
        "concatenated_variables",
        "eval_step",
        "global_step_read_op_cache",
        "init_op",
        "iterators",
        "local_init_op",
        "local_resources",
        "losses",
        "ready_for_local_init_op",
        "ready_op",
        "regularization_losses",
        "resources",
        "saveable_objects",
        "saved_model_train_op",
        "summaries",
        "summary_op",
        "train_op",
        "trainable_resource_variables",
        "update_ops",
    }
)


def get_collection(meta: Proto, key: str) -> Proto:
    return schema.as_dict(meta.collection_def).get(key) or schema.new("CollectionDef")


def find_init_op(meta: Proto) -> str | None:
    """The node that loaders run once the variables are restored."""
    if signature := schema.as_dict(meta.signature_def).get(INIT_OP_SIGNATURE):
        for output in signature.outputs:
            return node_name(output.value.name)
    for key in INIT_OP_COLLECTIONS:
        for name in get_collection(meta, key).node_list.value:
            return node_name(name)
    return None


def set_init_op(meta: Proto, node: str | None) -> None:
    """Uses a collection, since `tf.saved_model.load` would list a signature among the user's."""
    schema.retain(meta.signature_def, (e for e in meta.signature_def if e.key != INIT_OP_SIGNATURE))
    schema.retain(
        meta.collection_def, (e for e in meta.collection_def if e.key not in INIT_OP_COLLECTIONS)
    )
    if node:
        meta.collection_def.add(key=MAIN_OP).value.node_list.value.append(node)


def find_assets(meta: Proto, location: str) -> list[Proto]:
    packed = get_collection(meta, ASSETS).any_list.value
    return [*meta.asset_file_def] or [
        schema.parse("AssetFileDef", a.value, location) for a in packed
    ]


def drop_assets(meta: Proto) -> None:
    """Loaders then leave the paths that the graph has."""
    del meta.asset_file_def[:]
    schema.retain(meta.collection_def, (e for e in meta.collection_def if e.key != ASSETS))


def find_variables(meta: Proto, key: str, location: str) -> list[Proto]:
    encoded = get_collection(meta, key).bytes_list.value
    return [schema.parse("VariableDef", data, location) for data in encoded]


def find_saver_fetches(meta: Proto, location: str) -> list[str]:
    """What a loader needs in order to rebuild the saver and the variables' Python objects."""
    tensors = [meta.saver_def.save_tensor_name]
    ops = [meta.saver_def.restore_op_name]
    for key in VARIABLE_COLLECTIONS:
        for variable in find_variables(meta, key, location):
            tensors += [variable.variable_name, variable.snapshot_name, variable.initial_value_name]
            ops.append(variable.initializer_name)
    return [*filter(None, tensors), *(f"^{node_name(op)}" for op in ops if op)]


def list_user_entries(meta: Proto) -> list[tuple[str, str]]:
    """Returns the key and the tensor or node name of each entry of the user's collections."""
    return [
        (key, name)
        for key, collection in schema.as_dict(meta.collection_def).items()
        if key not in STANDARD_COLLECTIONS
        for name in collection.node_list.value
    ]


def prune_collections(meta: Proto, nodes: Collection[str], keep_variables: bool) -> None:
    """Leaves only references to `nodes`. Any other may be gone, or have another value."""
    dropped = TRAINING_COLLECTIONS + (() if keep_variables else VARIABLE_COLLECTIONS)
    kept = []
    for entry in meta.collection_def:
        if entry.value.HasField("node_list"):
            names = entry.value.node_list.value
            schema.retain(names, (name for name in names if node_name(name) in nodes))
            if not names:
                continue
        if entry.key not in dropped:
            kept.append(entry)
    schema.retain(meta.collection_def, kept)
