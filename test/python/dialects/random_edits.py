"""Makes random edits, most of them mistakes, through `Node`, `Value` and the builder.

`python random_edits.py FIRST_SEED END_SEED` prints each seed before it runs. Any edit may raise,
but none may crash the process or use more than its limit of CPU time.
"""

import faulthandler
import gc
import random
import signal
import sys

import numpy as np
import tfgopt
from tfgopt import ir, passmanager, sparse
from tfgopt.dialects import tf, tf_type, tfg
from tfgopt.dialects.tfg import op

CPU_SECONDS_PER_SEED = 20
ATTRIBUTES = ["T", "N", "dtype", "value", "shape", "f", "Tout", "transpose_a", "_mlir_name"]
LITERALS = [0, -1, 2**40, 1.5, True, "f", "int32", [], [1, 0], np.eye(2, dtype="f"), None]
PIPELINES = ["tfg-optimize", "tfg-optimize{fetches=y}", "tfg-shape-inference", "tfg-to-tf"]
PIPELINES += ["edit", "tfg.func(edit)", "tfg-lift-graph-to-func,edit,tfg-simplify"]

succeeded = set()


def build_module(context):
    with context, ir.Location.unknown():
        module = ir.Module.create()
        matrix = tf_type.tensor("float32", [2, 2])
        with ir.InsertionPoint(module.body):
            graph = tfg.GraphOp()
            function = tfg.FuncOp("f", inputs={"v": matrix}, outputs={"r": matrix})
        with ir.InsertionPoint(function.block):
            tfg.ReturnOp([op.Neg(op.Mul(function.inputs[0], 0.5, name="m"), name="n")])
        with ir.InsertionPoint(graph.block):
            x = op.Placeholder(dtype="float32", shape=[2, 2], name="x")
            _, taken = op.Switch(op.Identity(x, name="i"), True, name="s")
            product = op.MatMul(op.Neg(taken, name="a"), np.eye(2), name="p")
            (called,) = op.PartitionedCall([product], f=function, Tout=["float32"], name="c")
            op.Neg(op.AddV2(called, x, control_inputs=[op.NoOp(name="o")], name="b"), name="y")
    return module


class Editor:
    """Keeps each handle that it sees, whether or not that stays valid."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.context = ir.Context(load_on_create_dialects=["tfg"])
        self.modules, self.nodes, self.values, self.depth = [], [], [], 0
        self.add_module()

    def add_module(self):
        is_foreign = self.modules and self.random.random() < 0.3
        context = ir.Context(load_on_create_dialects=["tfg"]) if is_foreign else self.context
        self.modules.append(build_module(context))
        self.collect(self.modules[-1])

    def collect(self, root):
        for node in tfg.nodes(root):
            self.nodes.append(node)
            self.values += [*node.results, *node.operands]

    def pick(self, items):
        """Prefers recent items, which are more often valid."""
        return self.random.choice(items[-40:] if self.random.random() < 0.9 else items)

    def pick_node(self):
        return self.pick(self.nodes)

    def pick_value(self):
        return self.pick(self.values)

    def pick_values(self):
        return [self.pick_value() for _ in range(self.random.randrange(4))]

    def pick_op(self):
        return self.pick_node().parent if self.random.random() < 0.2 else self.pick_node()

    def build(self):
        x, y = self.pick_value(), self.pick([self.pick_value(), *LITERALS])
        calls = [
            lambda: op.Neg(x, control_inputs=self.pick_values()),
            lambda: op.AddV2(x, y),
            lambda: op.Reshape(x, y),
            lambda: op.Merge(self.pick_values())[0],
            lambda: op.Unpack(x, num=self.pick(LITERALS))[0],
            lambda: op.Custom(x, results=[self.pick_value().type]),
            lambda: tf.op.Neg(x),
        ]
        with ir.InsertionPoint(self.pick_node()):
            self.values.append(self.pick(calls)())
        self.nodes += filter(None, [self.values[-1].node])
        return self.values[-1]

    def edit_nested(self, root):
        self.collect(root)
        self.depth += 1
        try:
            self.edit(self.random.randrange(4) if self.depth < 3 else 0)
        finally:
            self.depth -= 1

    def rewrite(self):
        def replace(node):
            self.edit_nested(node.parent)
            return self.pick([self.pick_value, self.build, lambda: node.inputs[0], lambda: None])()

        tfg.rewrite(self.pick(self.modules), ["Neg", "AddV2", "MatMul"], replace)

    def run_pipeline(self):
        module = self.pick(self.modules)
        text = f"builtin.module({self.pick(PIPELINES)})"
        passmanager.PassManager.parse(text, module.context).run(module.operation)
        self.collect(module)

    def optimize(self):
        tfgopt.optimize(tfgopt.export_graph(self.pick(self.modules)), passes="edit,tfg-optimize")

    def drop_handles(self):
        for items in (self.nodes, self.values, self.modules):
            del items[: self.random.randrange(len(items))]
        gc.collect(0)

    def read(self):
        node, value = self.pick_node(), self.pick_value()
        reads = [str, repr, hash, lambda item: item.users, lambda item: item.name]
        self.pick(reads)(self.pick([node, value]))
        return dict(node.attrs), value.shape, value.constant, value.dtype, sparse.is_sparse(value)

    def get_edits(self):
        node, value, values, any_op = (
            self.pick_node,
            self.pick_value,
            self.pick_values,
            self.pick_op,
        )
        methods = [self.add_module, self.build, self.rewrite, self.run_pipeline, self.optimize]
        return {
            **{method.__name__: method for method in [*methods, self.drop_handles, self.read]},
            "collect": lambda: self.collect(self.pick(self.modules)),
            "erase": lambda: any_op().erase(),
            "erase group": lambda: tfg.erase(node(), node()),
            "detach": lambda: any_op().detach_from_parent(),
            "clone": lambda: self.nodes.append(tfg.Node(node().clone(ip=False))),
            "move": lambda: any_op().move_before(any_op()),
            "append": lambda: node().operation.block.append(any_op()),
            "compare": lambda: any_op().is_before_in_block(any_op()),
            "inputs": lambda: setattr(node(), "inputs", values()),
            "control inputs": lambda: setattr(node(), "control_inputs", values()),
            "operand": lambda: node().operands.__setitem__(self.random.randint(-2, 2), value()),
            "name": lambda: setattr(node(), "name", self.pick(["", "x", "y", "a:1", "^a"])),
            "set": lambda: node().attrs.__setitem__(self.pick(ATTRIBUTES), self.pick(LITERALS)),
            "delete": lambda: node().attrs.__delitem__(self.pick(ATTRIBUTES)),
            "replace": lambda: value().replace_all_uses_with(value()),
            "replace except": lambda: value().replace_all_uses_except(value(), [node()]),
            "type": lambda: value().set_type(value().type),
            "export": lambda: tfgopt.export_graph(self.pick(self.modules)),
        }

    def edit(self, count):
        for name, edit in self.random.choices(list(self.get_edits().items()), k=count):
            try:
                edit()
                succeeded.add(name)
            except Exception:  # Raising is the right answer to a mistake.
                continue


def main(first_seed, end_seed):
    faulthandler.enable()
    faulthandler.register(signal.SIGVTALRM, chain=True)
    for seed in range(first_seed, end_seed):
        print(seed, flush=True)
        signal.setitimer(signal.ITIMER_VIRTUAL, CPU_SECONDS_PER_SEED)
        editor = Editor(seed)
        tfgopt.register_pass("edit")(editor.edit_nested)
        with editor.context, ir.Location.unknown():
            editor.edit(60)
    assert succeeded == editor.get_edits().keys(), editor.get_edits().keys() - succeeded
    print("Each edit succeeded at least once.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
