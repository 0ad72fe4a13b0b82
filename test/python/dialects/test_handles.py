"""Using what was erased raises. A regression here may crash the test process."""

import gc
import os
import subprocess
import sys
from pathlib import Path

import pytest
import tfgopt
from tfgopt import ir, passmanager
from tfgopt.dialects import tf_type, tfg
from tfgopt.dialects.tfg import op

USES = {
    "name": lambda node, value, x: node.name,
    "print": lambda node, value, x: str(node),
    "inputs": lambda node, value, x: node.inputs,
    "set inputs": lambda node, value, x: setattr(node, "inputs", [x]),
    "erase": lambda node, value, x: node.erase(),
    "type": lambda node, value, x: value.type,
    "print value": lambda node, value, x: str(value),
    "uses": lambda node, value, x: value.uses,
    "owner": lambda node, value, x: value.owner.name,
    "constant": lambda node, value, x: value.constant,
    "build": lambda node, value, x: op.Neg(value),
    "create": lambda node, value, x: ir.Operation.create("tfg.Neg", operands=[value]),
    "replace": lambda node, value, x: value.replace_all_uses_with(x),
    "replace by": lambda node, value, x: x.replace_all_uses_with(value),
    "operand": lambda node, value, x: op.Neg(x).node.operands.__setitem__(0, value),
    "insert": lambda node, value, x: ir.Operation.create("tfg.NoOp", ip=ir.InsertionPoint(node)),
}


def chain(length):
    values = [op.Placeholder(dtype="float32", name="x")]
    for i in range(length):
        values.append(op.Neg(values[-1], name=f"n{i}"))
    return values


def run(pipeline, module):
    passmanager.PassManager.parse(f"builtin.module({pipeline})").run(module.operation)


@pytest.mark.parametrize("use", USES.values(), ids=USES)
def test_an_erased_node_raises(module, use):
    x, value = chain(1)
    node = value.node
    node.erase()
    with pytest.raises(RuntimeError, match="invalidated"):
        use(node, value, x)
    assert (repr(node), repr(value)) == ("<erased node>", "<Value of an erased op>")


def test_a_node_in_use_is_not_erased(module):
    _, first, second = chain(2)
    for remove in (first.node.erase, first.node.detach_from_parent, lambda: tfg.erase(first.node)):
        with pytest.raises(ValueError, match="still use"):
            remove()
    first.node.inputs = [second]
    tfg.erase(first.node, second.node)
    assert [node.name for node in tfg.nodes(module)] == ["x"]


@pytest.mark.parametrize("how", ["block", "nodes", "walk"])
def test_a_loop_skips_what_it_erased(module, how):
    nodes = [op.NoOp(name=str(i)) for i in range(6)]
    seen = []

    def visit(each):
        if each.operation.name == "tfg.NoOp":
            seen.append(int(tfg.Node(each).name))
            nodes[seen[-1] + 1].erase()
            each.erase()
        return ir.WalkResult.ADVANCE

    if how == "walk":
        module.operation.walk(visit)
    else:
        for each in module.body.operations[0].block if how == "block" else tfg.nodes(module):
            visit(each)
    assert seen == [0, 2, 4]


def test_handles_do_not_survive_a_pipeline(module):
    value = chain(4)[2]
    block = module.body.operations[0].block
    run("tfg-optimize", module)
    for use in (lambda: value.type, lambda: block.arguments, lambda: list(block)):
        with pytest.raises(RuntimeError, match="invalidated"):
            use()
    assert len(module.body.operations) == 1


@pytest.mark.parametrize("pipeline", ["keep", "tfg.func(keep)"])
def test_handles_do_not_survive_their_pass(module, register, pipeline):
    chain(3)
    kept = []
    register("keep", lambda root: kept.extend([root, *(node.output for node in tfg.nodes(root))]))
    tfgopt.optimize(tfgopt.export_graph(module), passes=pipeline)
    assert len(kept) == 5
    for handle in kept:
        with pytest.raises(RuntimeError, match="invalidated"):
            str(handle)


def test_handles_do_not_survive_a_rewrite(module):
    chain(3)
    kept = []
    tfg.rewrite(module, "Neg", lambda node: kept.append(node.output) or op.Abs(node.inputs[0]))
    assert len(kept) == 3
    for value in kept:
        with pytest.raises(RuntimeError, match="invalidated"):
            str(value)


def test_a_sweep_or_pass_cannot_erase_what_it_stands_on(module, register):
    chain(1)
    for action in (lambda node: node.erase(), lambda node: run("tfg-optimize", module)):
        with pytest.raises(RuntimeError, match="a rule cannot"):
            tfg.rewrite(module, "Neg", action)
    register("erase-root", lambda root: root.erase())
    with pytest.raises(tfgopt.PassError, match="the op that a pass runs on"):
        run("tfg.graph(erase-root)", module)


def test_a_handle_keeps_its_module_alive_and_no_longer(module, context):
    chain(1000)
    data = tfgopt.export_graph(module)
    node = tfg.find(tfgopt.import_graph(data), "n999")
    raw = tfgopt.import_graph(data).body.operations[0].block.operations[5].operation
    gc.collect()
    assert context._get_live_module_count() == 3
    assert (node.inputs[0].name, raw.operands[0].name) == ("n998", "n3")
    del node, raw
    assert context._get_live_module_count() == 1


@pytest.mark.parametrize("how", ["erase", "symbol table"])
def test_erasing_a_function_invalidates_its_nodes(module, how):
    function = tfg.FuncOp(
        "f", {"v": tf_type.tensor("int32")}, {}, ip=ir.InsertionPoint(module.body)
    )
    with ir.InsertionPoint(function.block):
        values = [*function.inputs, op.Neg(*function.inputs)]
    if how == "erase":
        function.erase()
    else:
        del ir.SymbolTable(module.operation)["f"]
    for value in values:
        with pytest.raises(RuntimeError, match="invalidated"):
            str(value)


def test_nothing_is_taken_from_another_module(module):
    node = chain(1)[1].node
    other = tfg.find(tfgopt.import_graph(tfgopt.export_graph(module), context=ir.Context()), "x")
    for use in (lambda: op.Neg(other), lambda: setattr(node, "control_inputs", [other])):
        with pytest.raises(ValueError, match="another module"):
            use()
    with pytest.raises(TypeError, match="another context"):
        node.attrs["T"] = other.attributes["dtype"]


def test_values_of_other_dialects_keep_their_class(context):
    module = ir.Module.parse("func.func @f(%a: tensor<f32>) { return }")
    assert type(module.body.operations[0].arguments[0]) is ir.BlockArgument


def test_all_handles_of_a_node_become_stale_together(module):
    value = chain(1)[1]
    first, second = tfg.find(module, "n0"), tfg.find(module, "n0")
    assert first.operation is second.operation
    nodes, values = {first}, {value}
    first.erase()
    with pytest.raises(RuntimeError, match="invalidated"):
        str(second)
    # A new node may get the address of the old one.
    new = op.Neg(tfg.find(module, "x"))
    assert second in nodes and value in values
    assert new.node not in nodes and new not in values


def test_a_value_may_replace_itself(module):
    x, first, _ = chain(2)
    before = str(module)
    first.replace_all_uses_with(first)
    x.replace_all_uses_except(x, first.node)
    assert str(module) == before


def test_an_erased_argument_raises(module):
    tensor = tf_type.tensor("int32")
    function = tfg.FuncOp("f", {"a": tensor, "b": tensor}, {}, ip=ir.InsertionPoint(module.body))
    a, b = function.inputs
    with ir.InsertionPoint(function.block):
        op.Neg(a)
    with pytest.raises(ValueError, match="still used"):
        function.block.erase_argument(0)
    function.block.erase_argument(2)
    with pytest.raises(RuntimeError, match="invalidated"):
        str(b)
    assert a.arg_number == 0


MISTAKES = {
    "move into itself": lambda graph, node: graph.move_before(node),
    "append to itself": lambda graph, node: graph.block.append(graph),
    "move a module": lambda graph, node: graph.parent.move_before(node),
    "move beside a module": lambda graph, node: node.move_after(graph.parent),
    "insert beside a module": lambda graph, node: ir.InsertionPoint(graph.parent),
    "erase a module": lambda graph, node: graph.parent.erase(),
    "compare across blocks": lambda graph, node: node.is_before_in_block(graph),
    "operand index": lambda graph, node: node.operands.__setitem__(5, node.output),
    "foreign type": lambda graph, node: node.output.set_type(ir.F32Type.get(ir.Context())),
    "foreign result": lambda graph, node: tfg.node(
        "Custom", results=[ir.F32Type.get(ir.Context())]
    ),
    "foreign location": lambda graph, node: setattr(
        node, "location", ir.Location.unknown(ir.Context())
    ),
    "foreign attribute": lambda graph, node: node.attributes.__setitem__(
        "a", ir.UnitAttr.get(ir.Context())
    ),
}


@pytest.mark.parametrize("mistake", MISTAKES.values(), ids=MISTAKES)
def test_a_mistake_raises_and_changes_nothing(module, mistake):
    node, before = chain(1)[1].node, str(module)
    with pytest.raises((ValueError, IndexError)):
        mistake(module.body.operations[0], node)
    assert str(module) == before


def test_an_insertion_point_whose_node_has_left_raises(module):
    node = chain(1)[1].node
    with ir.InsertionPoint(node), pytest.raises(ValueError, match="has left its block"):
        node.detach_from_parent()
        op.NoOp()


def test_a_detached_node_loses_its_inputs_when_passes_run(module):
    node = chain(2)[2].node.detach_from_parent()
    block = module.body.operations[0].block
    block.append(node)
    assert module.operation.verify()
    node.detach_from_parent()
    run("tfg-optimize{fetches=x}", module)
    module.body.operations[0].block.append(node)
    with pytest.raises(ir.MLIRError, match="unlinked"):
        run("tfg-optimize", module)


def test_a_clone_outlives_its_module(module):
    chain(2)
    clone = tfg.find(tfgopt.import_graph(tfgopt.export_graph(module)), "n1").clone(ip=False)
    gc.collect()
    assert "invalidated value" in str(clone.operands[0].location)


def test_a_callable_in_a_pass_manager_is_checked_too(module):
    chain(2)
    kept = []

    def keep_and_fail(root, _):
        kept.extend(tfg.nodes(root))
        raise KeyError("failed")

    manager = passmanager.PassManager("builtin.module")
    manager.add(keep_and_fail)
    with pytest.raises(KeyError, match="failed"):
        manager.run(module.operation)
    assert list(map(repr, kept)) == ["<erased node>"] * 3


@pytest.mark.parametrize("first_seed", [0, 150])
def test_random_mistakes_neither_crash_nor_hang(first_seed):
    script = Path(__file__).with_name("random_edits.py")
    done = subprocess.run(
        [sys.executable, script, str(first_seed), str(first_seed + 150)],
        # glibc then overwrites freed memory.
        env={
            **os.environ,
            "MALLOC_PERTURB_": "165",
            "GLIBC_TUNABLES": "glibc.malloc.tcache_count=0",
        },
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout[-200:] + done.stderr
    assert done.stdout.endswith("Each edit succeeded at least once.\n")
