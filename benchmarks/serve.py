"""Loads a SavedModel and runs it. Prints the cost beyond the import of TensorFlow, as JSON.

python -m benchmarks.serve session|objects DIRECTORY INPUT.npy
"""

import json
import re
import sys
import time
import timeit
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf

SIGNATURE = "serving_default"


def _get_memory(field: str) -> int:
    """Returns the bytes of `field` in /proc/self/status."""
    return 1024 * int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0])


def _load_in_session(directory: str) -> Callable[[Any], object]:
    config = tf.compat.v1.ConfigProto(
        intra_op_parallelism_threads=1, inter_op_parallelism_threads=1
    )
    session = tf.compat.v1.Session(graph=tf.Graph(), config=config)
    with session.graph.as_default():
        meta_graph = tf.compat.v1.saved_model.load(session, ["serve"], directory)
    signature = meta_graph.signature_def[SIGNATURE]
    (feed,), (fetch,) = signature.inputs.values(), signature.outputs.values()
    return lambda value: session.run(fetch.name, {feed.name: value})


def _load_objects(directory: str) -> Callable[[Any], object]:
    tf.config.threading.set_intra_op_parallelism_threads(1)
    tf.config.threading.set_inter_op_parallelism_threads(1)
    model = tf.saved_model.load(directory)
    (key,) = model.signatures[SIGNATURE].structured_input_signature[1]
    return lambda value: model.signatures[SIGNATURE](**{key: tf.constant(value)})


LOADERS = {"session": _load_in_session, "objects": _load_objects}


def main(loader: str, directory: str, input_path: str) -> None:
    value, memory, start = np.load(input_path), _get_memory("VmRSS"), time.process_time()
    run = LOADERS[loader](directory)
    run(value)
    start_up = time.process_time() - start
    latency = min(timeit.repeat(lambda: run(value), timer=time.process_time, number=1, repeat=7))
    peak = _get_memory("VmHWM") - memory
    print(json.dumps({"start_up": start_up, "peak": peak, "latency": latency}))


if __name__ == "__main__":
    main(*sys.argv[1:])
