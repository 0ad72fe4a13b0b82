"""Functions, both kinds of control flow, and effects, with other patterns inside them.

Each effect waits for the one before it, so a graph has only one right result.
"""

from contextlib import suppress

import numpy as np
import tensorflow.compat.v1 as tf
from kernels.cases.common import i32
from kernels.harness import FLOATS, NUMBERS, Builder
from tensorflow.python.framework import op_def_registry

from .patterns import PATTERNS, pattern
from .writer import Rejected, Scope, node_of

MAX_DEPTH = 2
TRUE = tf.AttrValue(b=True)


def write_patterns(g, count):
    for _ in range(count):
        g.index_type = g.choice([np.int32, np.int32, np.int64])
        with suppress(Rejected):
            g.choice(PATTERNS)(g)


def text(value):
    return tf.AttrValue(s=value.encode())


def types(dtypes):
    return tf.AttrValue(list={"type": [tf.as_dtype(t).as_datatype_enum for t in dtypes]})


def shape_attr(shape):
    return tf.AttrValue(shape=tf.TensorShape(shape).as_proto())


def after(g, x, *nodes):
    return g.scope.bind(x, g.add("Identity", [g.use(x)], nodes, T=x.dtype) + ":0")


# Effects


def add_variable(g):
    """The variable that effects write. `state` reads it."""
    attrs = {"dtype": np.int32, "shape": shape_attr([]), "shared_name": text("history")}
    g.top.handle = g.add("VarHandleOp", **attrs) + ":0"
    start = g.top.builder.constant(i32(1))
    g.initializers.append(g.add("AssignVariableOp", [g.top.handle, start], dtype=np.int32))
    g.add("ReadVariableOp", [g.top.handle], dtype=np.int32)
    g.graph.node[-1].name = "state"


@pattern(5)
def effect(g):
    scope = g.scope
    if not scope.handle:
        return
    x = g.data()
    waits = [scope.effect or scope.pivot, *g.stray_edges()]
    read = g.add("ReadVariableOp", [scope.handle], waits, dtype=np.int32)
    tripled = g.add("Mul", [f"{read}:0", scope.name(g.constant(i32(3)))], T=np.int32)
    step = scope.name(g.constant(i32(g.randint(1, 50))))
    value = g.add("AddV2", [f"{tripled}:0", step], T=np.int32)
    scope.effect = g.add("AssignVariableOp", [scope.handle, f"{value}:0"], dtype=np.int32)
    scope.bind(i32(1), f"{read}:0")
    after(g, x, scope.effect)


@pattern(1)
def assertion(g):
    if g.scope is g.top:
        holds = g.use(g.input(np.array(True)))
    else:
        in_graph(g)
        holds = g.use(g.Greater(g.Size(g.data()), g.choice([0, 0, 2])))
    after(g, g.data(), g.add("Assert", [holds, holds], [g.scope.pivot], T=types([np.bool_])))


@pattern(1)
def draw(g):
    """A seeded generator, and perhaps the mask of a dropout."""
    if g.scope is not g.top:
        return
    x = g.data(among=FLOATS)
    shape = g.sizes(x.shape)
    name = g.add("RandomUniform", [g.use(shape)], T=shape.dtype, dtype=x.dtype, seed=1, seed2=2)
    noise = g.scope.bind(np.zeros_like(x), f"{name}:0")
    if g.chance():
        g.Mul(x, g.Floor(g.AddV2(noise, g.choice([1, 1, 0.5]))))
    else:
        g.SelectV2(g.GreaterEqual(noise, g.choice([0, 0, 0.5])), x, g.Neg(x))


@pattern(1)
def stored_weights(g):
    """A TF1 variable that only its initializer writes."""
    if g.scope is g.top:
        x = g.weights(g.shape(), np.float32)
        ref = g.add("VariableV2", dtype=x.dtype, shape=shape_attr(x.shape))
        g.initializers.append(g.add("Assign", [ref, g.top.builder.constant(x)], T=x.dtype))
        g.scope.bind(x, g.add("Identity", [ref], T=x.dtype) + ":0")


@pattern(1)
def table(g):
    if g.scope is not g.top:
        return
    keys = g.data(among=[np.int64])
    handle = g.add("HashTableV2", key_dtype=np.int64, value_dtype=np.float32)
    columns = [g.top.builder.constant(x) for x in (np.int64([0, 1, 2]), np.float32([5, 6, 7]))]
    dtypes = {"Tin": np.int64, "Tout": np.float32}
    if g.chance():
        # As TF2 writes it.
        taken = [np.int64([0]), np.float32([0])]

        def fill(inner):
            inputs = ["handle", *map(g.use, inner)]
            g.scope.effect = g.add("LookupTableImportV2", inputs, **dtypes)
            return inner[:1]

        made, _ = function(g, taken, fill, has_handle=True)
        attrs = signature_attrs(taken, True) | {"Tout": types([np.int64]), "f": reference(made)}
        filling = g.add("StatefulPartitionedCall", [*columns, handle], **attrs)
    else:
        filling = g.add("LookupTableImportV2", [handle, *columns], **dtypes)
    g.table_initializers.append(filling)
    found = g.add("LookupTableFindV2", [handle, g.use(keys), g.use(np.array(-1, "f"))], **dtypes)
    g.scope.bind(np.zeros(keys.shape, np.float32), f"{found}:0")


# Bodies


def arguments(g):
    if g.scope.depth == MAX_DEPTH:
        raise Rejected
    return [g.data(among=FLOATS[:1] + NUMBERS) for _ in range(g.randint(1, 3))]


def body(g, args):
    """Gives one result with the dtype of each argument."""
    write_patterns(g, g.randint(0, 2))
    return [g.recent(lambda x, arg=arg: x.dtype == arg.dtype)[0] for arg in args]


def predicate(g):
    if g.chance(0.3):
        return g.constant(np.array(g.chance()))
    if g.chance() and g.scope is g.top:
        return g.fresh([], np.bool_)
    return g.Greater(g.Size(g.data()), g.randint(0, 4))


def trip_count(g, args, results):
    """What follows the loop relies on the shapes of `results`."""
    if all(x.shape == y.shape for x, y in zip(args, results, strict=True)):
        return i32(g.randint(0, 3))
    return i32(1)


def name_outputs(node, signature):
    """The names that a function has for the outputs of its node."""
    for arg in signature.output_arg:
        count = node.attr[arg.number_attr].i if arg.number_attr else 1
        count = len(node.attr[arg.type_list_attr].list.type) if arg.type_list_attr else count
        yield from (f"{node.name}:{arg.name}:{i}" for i in range(count))


def function(g, args, write, has_handle, returns_handle=False):
    """Adds the function whose results `write` gives. A handle is its last argument."""
    with g.inside(Scope(Builder(), g.scope.depth + 1, handle="handle" * has_handle)) as scope:
        results = write([scope.bind(x, f"arg{i}") for i, x in enumerate(args)])
        returned = [(scope.name(x), x.dtype) for x in results]
    returned += [("handle", tf.resource)] * (has_handle and returns_handle)
    taken = [(f"arg{i}", x.dtype) for i, x in enumerate(args)]
    taken += [("handle", tf.resource)] * has_handle

    library = g.graph.library.function
    signatures = {f.signature.name: f.signature for f in library}
    made = library.add(signature={"name": f"f{len(library)}", "is_stateful": has_handle})
    names = {}
    for node in scope.builder.graph.node:
        outputs = name_outputs(node, signatures.get(node.op) or op_def_registry.get(node.op))
        names.update((f"{node.name}:{i}", name) for i, name in enumerate(outputs))
        node.input[:] = [names.get(name, name) for name in node.input]
        made.node_def.append(node)
    for name, dtype in taken:
        made.signature.input_arg.add(name=name, type=tf.as_dtype(dtype).as_datatype_enum)
    for i, (name, dtype) in enumerate(returned):
        made.signature.output_arg.add(name=f"out{i}", type=tf.as_dtype(dtype).as_datatype_enum)
        made.ret[f"out{i}"] = names.get(name, name)
    if scope.effect:
        made.signature.control_output.append("done")
        made.control_ret["done"] = scope.effect
    return made, results


def reference(made):
    return tf.AttrValue(func={"name": made.signature.name})


def call(g, op, args, results, has_handle, **attrs):
    scope = g.scope
    inputs = [*map(g.use, args), *[scope.handle] * has_handle]
    name = g.add(op, inputs, [*g.stray_edges(), *[scope.effect] * has_handle], **attrs)
    if has_handle:
        scope.effect = name
    for i, x in enumerate(results):
        scope.bind(x, f"{name}:{i}")


def wants_handle(g):
    return bool(g.scope.handle) and g.chance(0.7)


def signature_attrs(args, has_handle):
    dtypes = [x.dtype for x in args]
    return {"Tin": types(dtypes + [tf.resource] * has_handle), "Tout": types(dtypes)}


def lowering(g):
    return {"_lower_using_switch_merge": TRUE} if g.chance() else {}


@pattern(3)
def calls(g):
    args, has_handle = arguments(g), wants_handle(g)
    made, results = function(g, args, lambda inner: body(g, inner), has_handle)
    if g.chance(0.2):
        made.attr["_noinline"].b = True
    for _ in range(g.choice([1, 1, 2])):
        if g.chance(0.2):
            call(g, made.signature.name, args, results, has_handle)
        else:
            op = "StatefulPartitionedCall" if has_handle else "PartitionedCall"
            attrs = signature_attrs(args, has_handle)
            call(g, op, args, results, has_handle, f=reference(made), **attrs)
        args = [g.tensor(x.shape, x.dtype.type) for x in args]
        if g.chance(0.3):
            twin = g.graph.library.function.add()
            twin.CopyFrom(made)
            twin.signature.name, made = f"f{len(g.graph.library.function) - 1}", twin


@pattern(1)
def bias_of_hidden_matrix(g):
    """TensorFlow loads this only where it does not know the rank."""

    def write(inner):
        (x,) = inner
        return [g.BiasAdd(x, g.weights(x.shape[1:], x.dtype), data_format="NCHW")]

    args = [g.real(2, 2)]
    made, results = function(g, args, write, has_handle=False)
    attrs = signature_attrs(args, has_handle=False)
    call(g, "PartitionedCall", args, results, has_handle=False, f=reference(made), **attrs)


@pattern(2)
def branches(g):
    args, has_handle = arguments(g), wants_handle(g)
    is_case = g.chance(0.3)
    chooser = g.Cast(predicate(g), DstT=np.int32) if is_case else predicate(g)
    made = [function(g, args, lambda inner: body(g, inner), has_handle) for _ in range(2)]
    attrs = signature_attrs(args, has_handle) | lowering(g)
    if is_case:
        attrs["branches"] = tf.AttrValue(list={"func": [reference(f).func for f, _ in made]})
    else:
        attrs.update(else_branch=reference(made[0][0]), then_branch=reference(made[1][0]))
        attrs["Tcond"] = np.bool_
    op = ("" if has_handle else "Stateless") + ("Case" if is_case else "If")
    call(g, op, [chooser, *args], made[int(chooser)][1], has_handle, **attrs)


@pattern(2)
def loop(g):
    args, has_handle = arguments(g), wants_handle(g)

    def step(inner):
        return [*body(g, inner[:-2]), g.AddV2(inner[-2], 1), inner[-1]]

    state = [*args, i32(0), i32(0)]
    made, results = function(g, state, step, has_handle, returns_handle=True)
    condition, _ = function(g, state, lambda inner: [g.Less(*inner[-2:])], has_handle)
    limit = trip_count(g, state, results)
    state[-1] = g.input(limit, is_free=False) if g.chance() else limit
    attrs = {"T": signature_attrs(state, has_handle)["Tin"], **lowering(g)}
    attrs.update(cond=reference(condition), body=reference(made))
    call(g, "While" if has_handle else "StatelessWhile", state, results, has_handle, **attrs)


def v1_body(g, args, names, pivot, handle):
    """Gives the results, and the names of tensors that hold them once all effects are done."""
    outer = g.scope
    with g.inside(Scope(outer.builder, outer.depth + 1, pivot, handle)) as scope:
        inner = [
            scope.bind(x, g.add("Identity", [name], T=x.dtype) + ":0")
            for x, name in zip(args, names, strict=True)
        ]
        results = body(g, inner)
        return results, [g.use(after(g, x, scope.effect) if scope.effect else x) for x in results]


def in_graph(g):
    if g.scope.builder is not g.top.builder:
        raise Rejected


@pattern(2)
def v1_branches(g):
    in_graph(g)
    scope, args, has_handle, chooser = g.scope, arguments(g), wants_handle(g), predicate(g)
    p = g.use(chooser)
    pivots = g.add("Switch", [p, p], [scope.effect] * has_handle, T=np.bool_)
    switches = [g.add("Switch", [g.use(x), p], T=x.dtype) for x in args]
    handle = has_handle and g.add("Switch", [scope.handle, p], T=tf.resource)
    sides = []
    for side in range(2):
        pivot = g.add("Identity", [f"{pivots}:{side}"], T=np.bool_)
        names = [f"{switch}:{side}" for switch in switches]
        sides.append(v1_body(g, args, names, pivot, handle and f"{handle}:{side}"))
    for x, *pair in zip(sides[int(chooser)][0], sides[0][1], sides[1][1], strict=True):
        merge = g.add("Merge", pair, [scope.effect] * has_handle, T=x.dtype, N=2)
        scope.bind(x, f"{merge}:0")
    if has_handle:
        scope.effect = merge


@pattern(2)
def v1_loop(g):
    """Counts down. A TF1 loop must keep the shapes of its variables, unless they are unknown."""
    in_graph(g)
    scope, args, has_handle = g.scope, arguments(g), wants_handle(g)
    nodes = scope.builder.graph.node
    frame = text(f"frame{len(nodes)}")

    def enter(name, dtype, **attrs):
        waits = [scope.effect] * has_handle
        return g.add("Enter", [name], waits, T=dtype, frame_name=frame, **attrs) + ":0"

    def hidden(x):
        attrs = {"dtype": x.dtype, "shape": shape_attr(None)}
        return g.add("PlaceholderWithDefault", [g.use(x)], **attrs) + ":0"

    count = scope.name(g.constant(i32(0)))
    count_node = nodes[-1]
    starts = [(count, np.int32), *((hidden(x), x.dtype) for x in args)]
    merges = []
    for name, dtype in starts:
        g.add("Merge", [enter(name, dtype)], T=dtype, N=2)
        merges.append(nodes[-1])
    zero, one = (enter(scope.name(g.constant(i32(n))), np.int32, is_constant=TRUE) for n in (0, 1))
    more = g.add("LoopCond", [g.add("Greater", [merges[0].name, zero], T=np.int32)])
    switches = [g.add("Switch", [m.name, more], T=m.attr["T"]) for m in merges]
    handle = has_handle and enter(scope.handle, tf.resource, is_constant=TRUE)
    # An effect in the condition, which the predicate does not wait for.
    tested = []
    if has_handle and g.chance(0.3):
        tested = [g.add("AssignAddVariableOp", [handle, merges[0].name], dtype=np.int32)]
    pivot = g.add("Identity", [f"{switches[0]}:1"], tested, T=np.int32)
    results, names = v1_body(g, args, [f"{s}:1" for s in switches[1:]], pivot, handle)
    # The next iteration's effects wait for the counter.
    counted = g.add("Sub", [pivot, one], [node_of(names[0])] * has_handle, T=np.int32)
    for merge, name in zip(merges, [counted, *names], strict=True):
        merge.input.append(g.add("NextIteration", [name], [pivot], T=merge.attr["T"]))
    count_node.attr["value"].tensor.tensor_content = trip_count(g, args, results).tobytes()
    for x, switch in zip(results, switches[1:], strict=True):
        scope.bind(x, g.add("Exit", [switch], T=x.dtype) + ":0")
    if has_handle:
        scope.effect = g.add("Exit", [switches[0]], tested, T=np.int32)
