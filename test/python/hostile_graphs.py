"""Small files that ask for a great deal of time, memory or stack."""

FLOAT = "type: DT_FLOAT"
HUGE = [1 << 20, 1 << 20]
LONG = 20_000


def node(name, op, *inputs, field="node", **attrs):
    edges = "".join(f'input: "{name}" ' for name in inputs)
    values = "".join(f'attr {{ key: "{k}" value {{ {v} }} }} ' for k, v in attrs.items())
    return f'{field} {{ name: "{name}" op: "{op}" {edges}{values}}}\n'


def shape(dims):
    return "".join(f"dim {{ size: {size} }} " for size in dims)


def const(name, dims, values, dtype="DT_FLOAT", **options):
    tensor = f"tensor {{ dtype: {dtype} tensor_shape {{ {shape(dims)}}} {values} }}"
    return node(name, "Const", dtype=f"type: {dtype}", value=tensor, **options)


def integers(name, *values):
    return const(name, [len(values)], f"int_val: {list(values)}", "DT_INT32")


def scalar(name, value):
    return const(name, [], f"int_val: {value}", "DT_INT32")


def step(*arguments, **attrs):
    return node(*arguments, field="node_def", **attrs)


def function(name, body, result, result_type="DT_FLOAT"):
    """From the float `x` to one result."""
    arguments = (
        f'input_arg {{ name: "x" type: DT_FLOAT }} output_arg {{ name: "y" type: {result_type} }}'
    )
    ret = f'ret {{ key: "y" value: "{result}" }}'
    return f'library {{ function {{ signature {{ name: "{name}" {arguments} }} {body} {ret} }} }}\n'


def named(name):
    return f'func {{ name: "{name}" }}'


X = node("x", "Placeholder", dtype=FLOAT)
FLOATS = "list { type: DT_FLOAT }"
INDEX = "type: DT_INT32"


def nested_functions(count, body, result):
    """`body(callee)` gives the nodes of a function that uses the next one."""
    levels = (function(f"f{i}", body(f"f{i + 1}"), result) for i in range(count))
    last = function(f"f{count}", step("n", "Sin", "x", T=FLOAT), "n:y:0")
    return X + node("y", "f0", "x") + "".join(levels) + last


def call_chain(count):
    return nested_functions(count, lambda f: step("n", f, "x"), "n:y:0")


def doubling_calls(count):
    return nested_functions(count, lambda f: step("m", f, "x") + step("n", f, "m:y:0"), "n:y:0")


def copied_by_inlining(body, count=11):
    """Inlining would make 2,048 copies of `body`, whose result is `n:z:0`."""
    text = doubling_calls(count).replace(f'op: "f{count}"', 'op: "last"')
    return text + function("last", body, "n:z:0")


def branch(then, otherwise):
    branches = {"then_branch": named(then), "else_branch": named(otherwise)}
    return step("n", "StatelessIf", "x", "x", Tcond=FLOAT, Tin=FLOATS, Tout=FLOATS, **branches)


def nested_ifs(count, is_doubling=False):
    same = function("same", "", "x")
    return same + nested_functions(
        count, lambda f: branch(f, f if is_doubling else "same"), "n:output:0"
    )


def nested_whiles(count):
    def loop(body):
        return step("n", "StatelessWhile", "x", T=FLOATS, cond=named("more"), body=named(body))

    more = function("more", step("n", "IsFinite", "x", T=FLOAT), "n:y:0", "DT_BOOL")
    return more + nested_functions(count, loop, "n:output:0")


def nested_switches(count):
    text = X + node("p", "Placeholder", dtype="type: DT_BOOL")
    for i in range(count):
        text += node(f"p{i}", "Placeholder", dtype="type: DT_BOOL")
        text += node(f"s{i}", "Switch", f"s{i - 1}:1" if i else "x", f"p{i}", T=FLOAT)
    inner = f"s{count - 1}:1"
    for i in reversed(range(count)):
        text += node(f"m{i}", "Merge", f"s{i}", inner, T=FLOAT, N="i: 2")
        inner = f"m{i}"
    return text


def chain(op, count, inputs=1):
    names = ["x", *(f"n{i}" for i in range(count))]
    return X + "".join(node(names[i + 1], op, *[names[i]] * inputs, T=FLOAT) for i in range(count))


def doubling(first, op, count, *extra, **attrs):
    """Each node is twice as large as the one before."""
    steps = (node(f"n{i + 1}", op, f"n{i}", f"n{i}", *extra, **attrs) for i in range(count))
    return first + "".join(steps)


def on_huge(values, dtype="DT_FLOAT"):
    """Several ops on a huge tensor that repeats its last value."""
    t = f"type: {dtype}"
    text = const("c", HUGE, values, dtype) + integers("axes", 1, 0) + scalar("zero", 0)
    text += node("flipped", "Transpose", "c", "axes", T=t) + node("twice", "Add", "c", "c", T=t)
    text += node("joined", "ConcatV2", "c", "c", "zero", T=t, N="i: 2")
    if dtype == "DT_FLOAT":
        text += node("sum", "Sum", "c", "axes", T=t) + node("product", "MatMul", "c", "c", T=t)
        text += X + node("dense", "MatMul", "x", "c", T=t) + const("two", [], "float_val: 2")
        text += node("scaled", "Mul", "dense", "two", T=t)
    return text


def large_splats(count):
    """Each is small enough to be written out, but not all of them."""
    text = integers("axes", 0) + const("ramp", [2], "float_val: [1, 2]")
    for i in range(count):
        text += const(f"c{i}", [1 << 21], f"float_val: [{i}, 1]")
        text += node(f"y{i}", "Sum", f"c{i}", "axes", T=FLOAT)
    return text


def generated(op, *inputs, **attrs):
    constants = integers("dims", *HUGE) + integers("pair", 1, 2) + integers("times", 1 << 29)
    constants += scalar("zero", 0) + scalar("one", 1) + scalar("most", (1 << 31) - 1)
    return constants + node("y", op, *inputs, **attrs)


def unpack(count, name="u"):
    return node(name, "Unpack", "x", T=FLOAT, num=f"i: {count}")


def in_module(attribute, before=""):
    return f"// MLIR\n{before}\nmodule attributes {{tfg.a = {attribute}}} {{}}"


def aliases(count, first, form, sigil="#"):
    lines = (f"{sigil}a{i + 1} = {form.format(f'{sigil}a{i}')}\n" for i in range(count))
    return in_module(f"{sigil}a{count}", f"{sigil}a0 = {first}\n" + "".join(lines))


def nest(opener, inner, closer, depth=100_000):
    return opener * depth + inner + closer * depth


def binary_nest(depth):
    """A node whose full type has arguments within arguments."""
    headers, size = [], 0
    for tag in [*[b"\x12"] * depth, b"\x3a"]:
        headers.append(tag + padded_varint(size))
        size += len(headers[-1])
    body = b"\x0a\x01n\x12\x04NoOp" + b"".join(reversed(headers))
    return b"\x0a" + padded_varint(len(body)) + body


def padded_varint(value):
    return bytes((value >> 7 * i) & 0x7F | (0x80 if i < 4 else 0) for i in range(5))


# Each is optimized.
HANDLED = {
    "a long chain": lambda: chain("Sin", LONG),
    "a chain with 2**1000 paths": lambda: chain("AddV2", 1000, inputs=2),
    "a long chain of calls": lambda: call_chain(5000),
    "calls that double": lambda: doubling_calls(200),
    "a function that calls itself": lambda: (
        X + node("y", "f", "x") + function("f", step("n", "f", "x"), "n:y:0")
    ),
    "branches that call each other": lambda: (
        (X + node("y", "f", "x") + function("f", branch("g", "f"), "n:output:0"))
        + function("g", branch("f", "f"), "n:output:0")
    ),
    "nested Ifs": lambda: nested_ifs(3000),
    "Ifs that double": lambda: nested_ifs(200, is_doubling=True),
    "nested Whiles": lambda: nested_whiles(3000),
    "nested Switches": lambda: nested_switches(5000),
    "a huge splat": lambda: on_huge("float_val: 1.5"),
    "a huge tensor with two values": lambda: on_huge("float_val: [1, 2]"),
    "a huge tensor with no values": lambda: on_huge(""),
    "a huge tensor of strings": lambda: on_huge('string_val: ["a", "b"]', "DT_STRING"),
    "many large tensors with two values": lambda: large_splats(500),
    "a huge Fill": lambda: generated("Fill", "dims", "one", T=INDEX),
    "a huge Range": lambda: generated("Range", "zero", "most", "one"),
    "a huge Tile": lambda: generated("Tile", "pair", "times", T=INDEX),
    "a huge OneHot": lambda: generated("OneHot", "pair", "most", "one", "zero", T=INDEX, TI=INDEX),
    "constants that double": lambda: doubling(
        integers("n0", 1, 2) + scalar("zero", 0), "ConcatV2", 200, "zero", T=INDEX, N="i: 2"
    ),
    "strings that double": lambda: doubling(
        const("n0", [], 'string_val: "ab"', "DT_STRING"), "Add", 200, T="type: DT_STRING"
    ),
    "the most outputs": lambda: X + unpack(1 << 16),
    "a huge rank": lambda: const("c", [1] * LONG, "float_val: 1") + node("y", "Neg", "c", T=FLOAT),
    "a huge rank in a long chain": lambda: chain("Sin", 5000).replace(
        X, node("x", "Placeholder", dtype=FLOAT, shape=f"shape {{ {shape([1] * LONG)}}}")
    ),
    "a huge empty tensor": lambda: (
        node("x", "Placeholder", dtype=FLOAT, shape=f"shape {{ {shape([1 << 62, 3, 0])}}}")
        + node("y", "Neg", "x", T=FLOAT)
    ),
    "many inputs": lambda: X + node("y", "AddN", *["x"] * 5 * LONG, T=FLOAT, N=f"i: {5 * LONG}"),
    "many control inputs": lambda: (
        chain("Sin", LONG) + node("y", "NoOp", *(f"^n{i}" for i in range(LONG)))
    ),
    "a large constant in calls that double": lambda: copied_by_inlining(
        const("c", [1 << 20], f'tensor_content: "{"abcd" * (1 << 20)}"', field="node_def")
        + step("n", "Mul", "x", "c:output:0", T=FLOAT)
    ),
    "a large attribute in calls that double": lambda: copied_by_inlining(
        step("n", "Mul", "x", "x", T=FLOAT, _note=f's: "{"a" * (1 << 20)}"')
    ),
    "a long name in calls that double": lambda: copied_by_inlining(
        step("a" * (1 << 20), "Sin", "x", T=FLOAT)
        + step("n", "Mul", "x", "a" * (1 << 20) + ":y:0", T=FLOAT)
    ),
    "many outputs in calls that double": lambda: copied_by_inlining(
        step("u", "Unpack", "x", T=FLOAT, num="i: 60000")
        + step("n", "Mul", "x", "u:output:0", T=FLOAT)
    ),
    "many inputs in calls that double": lambda: copied_by_inlining(
        step("u", "Pack", *["x"] * LONG, T=FLOAT, N=f"i: {LONG}")
        + step("n", "Mul", "x", "u:output:0", T=FLOAT)
    ),
    "MLIR at the limit of nesting": lambda: in_module(nest("[", "", "]", 999)),
}

NESTS = "brackets nest more than 1000 deep"
# Each is refused with that message.
REFUSED = {
    "nested text": (lambda: "node { experimental_type { " + "args { " * LONG, "more than 100 deep"),
    "nested binary": (lambda: binary_nest(100_000), "node #0 is corrupt"),
    "too many elements": (lambda: const("c", HUGE * 2, ""), "too many elements"),
    "too little content": (lambda: const("c", HUGE, 'tensor_content: "abcd"'), "holds 4 bytes"),
    "too many outputs": (lambda: X + unpack(1 << 40), "out of range"),
    "too many outputs in all": (
        lambda: X + "".join(unpack(1 << 16, f"u{i}") for i in range(500)),
        "the limit is 1048576",
    ),
    "a far output of an unknown op": (
        lambda: node("u", "Custom") + node("y", "Neg", "u:4000000000", T=FLOAT),
        "the limit is 1048576",
    ),
    "nested arrays": (lambda: in_module(nest("[", "", "]")), NESTS),
    "nested regions": (lambda: nest("module {", "", "}"), NESTS),
    "nested types": (lambda: in_module(nest("(", "i1", ") -> i1")), NESTS),
    "nested results": (lambda: in_module(nest("tuple<() -> i1, ", "i1", ">")), NESTS),
    "nested locations": (lambda: "module {} loc(" + nest('"a"(', "unknown", ")") + ")", NESTS),
    "nested full types": (
        lambda: in_module(f"#tf_type.full_type<{nest('product<', 'any', '>')}>"),
        NESTS,
    ),
    "nesting behind a comment": (
        lambda: in_module("[#tf_type.shape<//>, " + nest("[", "", "]") + "]"),
        "cannot hold brackets or quotes",
    ),
    "nested aliases": (lambda: aliases(LONG, "1", "[{}]"), NESTS),
    "nested type aliases": (lambda: aliases(LONG, "i1", "() ->\ntuple<{}>", "!"), NESTS),
    "aliases that double": (lambda: aliases(100, "1", "[{0}, {0}]"), "the alias stands for more"),
    "nested negations": (
        lambda: in_module(f"affine_map<(d) -> ({'- ' * 100_000}d)>"),
        "cannot hold an affine_map",
    ),
    "a far result": (lambda: 'module { "tf.Neg"(%x#4000000000) : (i1) -> () }', "more results"),
    "many wide switches": (
        lambda: "module {" + "tf_executor._SwitchN %x, %i of 1000000 : tensor<f32>\n" * 500 + "}",
        "more results",
    ),
}
