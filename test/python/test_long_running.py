"""tfgopt inside a program that has threads, makes many calls, and drops its objects."""

import gc
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import tensorflow.compat.v1 as tf
import tfgopt
from commands import EXAMPLE
from hostile_graphs import chain
from sample_graphs import SAMPLES, constants
from saved_models.exports import export
from tfgopt import ir
from tfgopt._graph import Graph
from tfgopt._options import OptimizeOptions

WEIGHTS = constants([tf.make_tensor_proto(np.arange(1 << 20, dtype=np.float32))])


@pytest.fixture(scope="module")
def saved_model(tmp_path_factory):
    path = tmp_path_factory.mktemp("long_running") / "model"
    export("module", "lookup", path)
    return path


def in_threads(function, arguments):
    with ThreadPoolExecutor(4) as pool:
        return list(pool.map(function, arguments))


def test_threads_do_not_disturb_each_other():
    def outcome(data):
        try:
            return tfgopt.optimize(data)
        except tfgopt.Error as error:
            return str(error)

    graphs = [make().SerializeToString() for make in SAMPLES.values()]
    graphs += [f'node {{ name: "n{i}" }}'.encode() for i in range(4)]
    assert in_threads(outcome, graphs * 8) == [*map(outcome, graphs)] * 8


def test_threads_share_a_model(saved_model, tmp_path):
    def save(number):
        tfgopt.optimize(model).save(tmp_path / str(number))
        return (tmp_path / str(number) / "saved_model.pb").read_bytes()

    model = tfgopt.load(saved_model)
    assert set(in_threads(save, range(16))) == {save(16)}


def test_each_thread_gets_the_error_of_its_own_model(tmp_path):
    """Errors go through a handler of the context, which a shared model has one of."""

    def fail(name):
        with pytest.raises(tfgopt.Error) as caught:
            model.save(tmp_path / f"{name}.pb")
        return str(caught.value)

    nodes = "".join(f'%c{i} = NoOp name("n{i}")\n' for i in range(3000))
    version = "#tf_type.version<producer = 1, min_consumer = 0>"
    (tmp_path / "in.mlir").write_text(
        f'tfg.graph {version} {{ {nodes} %d = NoOp name("d") {{a = [[]]}} }}'
    )
    model = tfgopt.load(tmp_path / "in.mlir")
    assert set(in_threads(fail, range(200))) == {fail("alone")}


def test_python_passes_run_in_threads(register):
    def fail_with(op, number: int):
        raise ValueError(f"number {number}.")

    def fail(number):
        with pytest.raises(tfgopt.PassError) as caught:
            tfgopt.run_transform_on_graph(EXAMPLE, [f"fail-with{{number={number}}}"])
        return f"number {number}." in str(caught.value)

    register("fail-with", fail_with)
    assert all(in_threads(fail, range(32)))


STAGES = {
    "load": lambda graph, data: Graph.load(data),
    "transform": lambda graph, data: graph.transform("tfg-toposort"),
    "optimize": lambda graph, data: graph.optimize(OptimizeOptions()),
    "inspect": lambda graph, data: graph.inspect(),
    "summarize": lambda graph, data: graph.summarize(),
    "describe": lambda graph, data: graph.describe_state("", ["n1"], []),
    "export": lambda graph, data: graph.to_bytes(),
}


@pytest.mark.parametrize("stage", STAGES.values(), ids=STAGES)
def test_the_gil_is_released(stage):
    data = chain("Sin", 2000).encode()
    graph, go, ran = Graph.load(data), threading.Event(), []
    stage(graph, data)
    thread = threading.Thread(target=lambda: ran.append(go.wait()))
    interval = sys.getswitchinterval()
    # The other thread then runs only if this one lets go by itself.
    sys.setswitchinterval(1000)
    try:
        thread.start()
        go.set()
        for _ in range(1000):
            stage(graph, data)
            if ran_meanwhile := bool(ran):
                break
    finally:
        sys.setswitchinterval(interval)
        thread.join()
    assert ran_meanwhile


# Prints how many bytes and files 1,000 calls leave behind, once the caches are warm.
REPEATED = """
import contextlib, gc, os, sys, tfgopt
path, saved_model = sys.argv[1:]
data = tfgopt.run_transform_on_graph(path, [])
{prepare}
def measure(calls):
    for _ in range(calls):
        with contextlib.suppress({errors}):
            {call}
    gc.collect()
    with open("/proc/self/statm") as pages:
        return int(pages.read().split()[1]) * os.sysconf("SC_PAGESIZE"), len(os.listdir("/dev/fd"))
before, after = measure(200), measure(1000)
print(after[0] - before[0], after[1] - before[1])
"""


@pytest.mark.parametrize(
    ("call", "prepare", "errors"),
    [
        ("tfgopt.optimize(bytearray(data))", "", ""),
        ("tfgopt.optimize(data[:-9])", "", "tfgopt.InputError"),
        ("tfgopt.optimize(path, outputs=['none'])", "", "tfgopt.PassError"),
        ("tfgopt.optimize(tfgopt.load(saved_model))", "", ""),
        ("tfgopt.optimize(data, passes='idle')", "tfgopt.register_pass('idle')(lambda op: 0)", ""),
    ],
)
def test_many_calls_leave_nothing_behind(call, prepare, errors, saved_model):
    script = REPEATED.format(call=call, prepare=prepare, errors=errors)
    printed = subprocess.check_output([sys.executable, "-c", script, EXAMPLE, saved_model])
    memory, files = map(int, printed.split())
    assert memory < 1 << 20 and files == 0


def test_a_buffer_may_change_once_it_is_imported():
    data = bytearray(WEIGHTS.SerializeToString())
    module = tfgopt.import_graph(memoryview(data), context=ir.Context())
    data[:] = bytes(len(data))
    del data
    gc.collect()
    assert tf.GraphDef.FromString(tfgopt.export_graph(module)) == WEIGHTS


def test_a_model_outlives_its_file_and_the_model_that_it_came_from(tmp_path):
    (tmp_path / "in.pb").write_bytes(WEIGHTS.SerializeToString())
    expected = tfgopt.optimize(tmp_path / "in.pb")
    model = tfgopt.load(tmp_path / "in.pb")
    os.unlink(tmp_path / "in.pb")
    model = tfgopt.optimize(model)
    gc.collect()
    assert model.to_bytes() == expected


def test_objects_and_threads_that_are_left_at_exit_do_no_harm():
    script = """
import sys, threading, tfgopt
from tfgopt import ir
data = tfgopt.run_transform_on_graph(sys.argv[1], [])
left = [tfgopt.load(sys.argv[1]), tfgopt.import_graph(data, context=ir.Context())]
left.append(left)
started = threading.Semaphore(0)
def work():
    while True:
        tfgopt.optimize(data)
        started.release()
for _ in range(3):
    threading.Thread(target=work, daemon=True).start()
for _ in range(10):
    started.acquire()
"""
    for _ in range(10):
        done = subprocess.run([sys.executable, "-c", script, EXAMPLE], capture_output=True)
        assert done.returncode == 0, done.stderr
