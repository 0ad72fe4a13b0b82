"""Recognizes Keras and TensorFlow.js models, and gives the command that exports each."""

import os
import shlex
from collections.abc import Collection

from tfgopt._errors import InputError
from tfgopt._formats.archive_names import restore_archive_names
from tfgopt._formats.files import map_file
from tfgopt._formats.links import ModelDirectory

KERAS_MEMBERS = {"config.json", "model.weights.h5"}


def _make_error(path: str, format_name: str, command: str) -> InputError:
    is_in_archive = restore_archive_names(path) != path
    action = "unpack the archive, and export" if is_in_archive else "export"
    return InputError(f"{path}: is {format_name}; {action} it as a SavedModel with:\n  {command}")


def _format_keras_command(path: str) -> str:
    script = "import keras, sys; keras.saving.load_model(sys.argv[1], compile=False)"
    return f"""python -c "{script}.export('saved_model')" {shlex.quote(path)}"""


def check_zip_members(path: str, names: Collection[str]) -> None:
    """Raises `InputError` if `names` are those in a `.keras` file, zipped or not."""
    if KERAS_MEMBERS.issubset(names):
        raise _make_error(path, "a Keras 3 model (.keras)", _format_keras_command(path))


def make_hdf5_error(path: str) -> InputError:
    if path.endswith(".weights.h5") or os.path.basename(path) == "tf_model.h5":
        return InputError(
            f"{path}: is an HDF5 file of Keras weights, with no graph; build the model in Python, "
            "and export it as a SavedModel with:\n"
            f"  model.load_weights({path!r}); model.export('saved_model')"
        )
    return _make_error(path, "an HDF5 file, the .h5 format of Keras", _format_keras_command(path))


def check_json_file(path: str) -> None:
    """Raises `InputError` if `path` is the `model.json` of TensorFlow.js."""
    import json

    try:
        model = json.loads(bytes(map_file(path, ModelDirectory(os.path.dirname(path), True))))
    except ValueError, RecursionError:
        return
    topology = model.get("modelTopology") if isinstance(model, dict) else None
    if not isinstance(topology, dict):
        return
    if "node" in topology:
        command = f"tfjs_graph_converter {shlex.quote(os.path.dirname(path) or '.')} saved_model"
        command = f"pip install tfjs-graph-converter && {command} --output_format tf_saved_model"
        raise _make_error(path, "a TensorFlow.js graph model", command)
    command = (
        "pip install tensorflowjs && tensorflowjs_converter --input_format tfjs_layers_model "
        f"--output_format keras_saved_model {shlex.quote(path)} saved_model"
    )
    raise _make_error(path, "a TensorFlow.js layers model", command)
