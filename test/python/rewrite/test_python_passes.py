"""tfgopt.register_pass, and plugins."""

import sys
import traceback

import pytest
import tensorflow.compat.v1 as tf
import tfgopt
from graphs import build, count_ops, nodes_by_name
from sample_graphs import SAMPLES
from tfgopt import ir, passmanager
from tfgopt._rewrite.plugins import load_plugin
from tfgopt.dialects import tfg


def graph():
    return build(lambda: tf.nn.relu(tf.identity(tf.placeholder(tf.float32, name="x")), "y"))


def in_pass_manager(value, pipeline):
    with ir.Context():
        module = tfgopt.import_graph(value)
        passmanager.PassManager.parse(f"builtin.module({pipeline})").run(module.operation)
        return tf.GraphDef.FromString(tfgopt.export_graph(module))


RUNNERS = {
    "PassManager": in_pass_manager,
    "transform": tfgopt.run_transform_on_graph,
    "optimize": lambda value, pipeline: tfgopt.optimize(value, passes=pipeline),
}
each_runner = pytest.mark.parametrize("run", RUNNERS.values(), ids=RUNNERS)


@each_runner
def test_python_and_cpp_passes_run_in_order(register, run):
    seen = []
    register("look", lambda op: seen.append([node.type for node in tfg.nodes(op)]))
    register("place", lambda op: setattr(tfg.find(op, "y"), "device", "/CPU:3"))
    result = run(graph(), "look,tfg-optimize,place,look")
    assert seen == [["Placeholder", "Identity", "Relu"], ["Placeholder", "Relu"]]
    assert nodes_by_name(result)["y"].device == "/CPU:3"


@each_runner
def test_a_nested_pass_runs_on_each_function(register, run):
    value, seen = SAMPLES["functional_control_flow"](), []
    register("note", lambda op: seen.append(op.opview.sym_name.value))
    run(value, "tfg.func(note,tfg-cse)")
    assert set(seen) >= {function.signature.name for function in value.library.function} != set()


@each_runner
def test_an_exception_comes_with_its_traceback(register, run):
    def divide_by_zero(op):
        return 1 / 0

    register("broken", divide_by_zero)
    with pytest.raises(tfgopt.PassError, match=r"(?s)pass 'broken' failed.*return 1 / 0") as caught:
        run(graph(), "broken")
    cause = caught.value.__cause__
    assert isinstance(cause, ZeroDivisionError)
    assert traceback.extract_tb(cause.__traceback__)[-1].name == "divide_by_zero"
    with pytest.raises((tfgopt.PassError, ir.MLIRError), match="no node 'nope'"):
        run(graph(), "tfg-optimize{fetches=nope}")


@each_runner
def test_an_interrupt_stays_one(register, run):
    def interrupted(op):
        raise KeyboardInterrupt

    register("interrupted", interrupted)
    with pytest.raises(KeyboardInterrupt):
        run(graph(), "interrupted")


def test_options_become_keywords(register):
    seen = []
    register("opts", lambda op, tag="", **others: seen.append((tag, others)))
    tfgopt.run_transform_on_graph(
        graph(), "opts{tag=1 max-size=2.5 on to='/CPU:0 x' dims=[1]},opts"
    )
    assert seen == [("1", {"max_size": 2.5, "on": True, "to": "/CPU:0 x", "dims": [1]}), ("", {})]
    register("plain", lambda op: None)
    with pytest.raises(tfgopt.PassError, match="unexpected keyword argument 'size'"):
        tfgopt.run_transform_on_graph(graph(), "plain{size=1}")


def test_a_bool_option_is_never_a_truthy_string(register):
    seen = []
    register("flag", lambda op, on=False: seen.append(on))
    tfgopt.run_transform_on_graph(graph(), "flag{on=False},flag{on=0},flag{on=true},flag{on}")
    assert seen == [False, False, True, True]
    with pytest.raises(tfgopt.PassError, match="'on' takes true or false, not 'no'"):
        tfgopt.run_transform_on_graph(graph(), "flag{on=no}")


def test_the_lists_of_an_erased_node_raise():
    with ir.Context():
        module = tfgopt.import_graph(graph())
        node = tfg.find(module, "y")
        operands, results = node.operands, node.results
        assert [*operands, *results] == [*node.inputs, node.output, node.token]
        assert results[:1].types == results.types[:1] == [node.output.type]
        node.inputs = []
        assert list(operands) == []
        node.erase()
        for use in (lambda: operands[0], lambda: results[-1], lambda: list(results), node.clone):
            with pytest.raises(RuntimeError, match="invalidated"):
                use()


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda op: tfg.find(op, "y").attrs.update(alpha=0.1), "has no attribute 'alpha'"),
        (lambda op: tfg.nodes(op, ["Relu"]), "give each op type as an argument"),
        (lambda op: tfg.rewrite(op, "Relu", lambda n: tfg.op.Neg(n.output)), "is being replaced"),
        (
            lambda op: tfg.rewrite(op, "Relu", lambda n: tfg.op.Const(1.0, control_inputs=[n])),
            "is being replaced",
        ),
        (
            lambda op: tfg.rewrite(op, "Relu", lambda n: tfg.op.Neg([n.inputs[0], 1.0])),
            "op.Pack joins them",
        ),
    ],
)
def test_a_mistake_is_refused(register, mistake, message):
    register("mistake", mistake)
    with pytest.raises(tfgopt.PassError, match=message):
        tfgopt.run_transform_on_graph(graph(), "mistake")


def test_names(register):
    for taken in ("tfg-cse", "tfg-optimize", "canonicalize"):
        with pytest.raises(ValueError, match="built-in"):
            register(taken, print)
    with pytest.raises(ValueError, match="cannot be written in a pipeline"):
        register("my pass", print)
    with pytest.raises(TypeError, match="takes a name"):
        tfgopt.register_pass(print)
    seen = []
    for version in (1, 2):
        register("again", lambda op, version=version: seen.append(version))
    tfgopt.run_transform_on_graph(graph(), "again")
    assert seen == [2]


def test_invalid_ir_stops_the_pipeline(register):
    def spoil(op):
        node = tfg.find(op, "y")
        ir.Operation.create("tfg.Neg", [node.output.type], node.inputs, ip=ir.InsertionPoint(node))

    register("spoil", spoil)
    with pytest.raises(tfgopt.PassError, match="pass 'spoil' left the IR invalid"):
        tfgopt.optimize(graph(), passes="spoil,tfg-simplify")


def test_new_nodes_get_names_and_stale_colocations_go(register):
    def swap(op):
        old = tfg.find(op, "Identity")
        with ir.InsertionPoint(old):
            old.output.replace_all_uses_with(tfg.op.Neg(tfg.op.Neg(old.inputs[0])))
        old.erase()

    value = graph()
    value.node[-1].attr["_class"].list.s.append(b"loc:@Identity")
    register("swap", swap)
    result = tfgopt.run_transform_on_graph(value, "swap")
    assert count_ops(result)["Neg"] == 2 and "_class" not in nodes_by_name(result)["y"].attr


def test_a_plugin_registers_its_passes(register, tmp_path, monkeypatch):
    monkeypatch.setattr("sys.path", list(sys.path))
    (tmp_path / "plugin_neighbour.py").write_text("DEVICE = '/CPU:7'")
    (tmp_path / "json.py").write_text(
        "import json, tfgopt, plugin_neighbour\n"
        "from tfgopt.dialects import tfg\n"
        "@tfgopt.register_pass('from-plugin')\n"
        "def place(op): tfg.find(op, json.loads('\"y\"')).device = plugin_neighbour.DEVICE\n"
    )
    load_plugin(tmp_path / "json.py")
    assert tfgopt.optimize(graph(), passes="from-plugin").node[-1].device == "/CPU:7"


@pytest.mark.parametrize(
    ("text", "message"),
    [(None, "no such plugin file"), ("x = (", "SyntaxError"), ("\nboom", "line 2, in <module>")],
)
def test_a_broken_plugin_is_named(tmp_path, text, message):
    if text:
        (tmp_path / "bad.py").write_text(text)
    with pytest.raises(tfgopt.InputError, match=rf"(?s)bad\.py: .*{message}"):
        load_plugin(tmp_path / "bad.py")


def test_a_pass_sees_the_frozen_weights_of_a_model_loaded_earlier(register, tmp_path):
    with tf.Graph().as_default(), tf.Session() as session:
        x = tf.placeholder(tf.float32, [2], "x")
        y = x * tf.Variable([3.0, 4.0])
        session.run(tf.global_variables_initializer())
        tf.saved_model.simple_save(session, str(tmp_path / "model"), {"x": x}, {"y": y})
    model, seen = tfgopt.load(tmp_path / "model"), []
    register("weights", lambda op: seen.extend(n.inputs[1].constant for n in tfg.nodes(op, "Mul")))
    tfgopt.optimize(model, passes="weights,tfg-optimize,weights").save(tmp_path / "out")
    assert [each.tolist() for each in seen] == [[3, 4]] * 2
