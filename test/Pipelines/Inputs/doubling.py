"""Prints a module in which each function uses the next twice, through the op that is named."""

import sys

DEPTH = 40
FLAG = "tensor<i1>"
LIFTED = "attributes {tfg.lifted_graph_version = #tf_type.version<producer = 27, min_consumer = 0>}"


def use(op, name, operand, level):
    callee = f"#tf_type.func<@f{level}, {{}}>"
    if op == "If":
        operands, attrs = (
            [operand] * 2,
            f"Tcond = i1, then_branch = {callee}, else_branch = {callee}",
        )
    else:
        operands, attrs = [operand], f"f = {callee}"
    print(
        f'%{name}, %{name}.ctl = {op}({", ".join(operands)}) name("{name}") '
        f"{{Tin = [i1], Tout = [i1], {attrs}}} : ({', '.join([FLAG] * len(operands))}) -> ({FLAG})"
    )


for level in range(DEPTH + 1):
    name, attrs = (f"f{level}", "") if level else ("_mlir_lifted_graph", LIFTED)
    print(f"tfg.func @{name}(%p: {FLAG}) -> ({FLAG}) {attrs} {{")
    if level < DEPTH:
        use(sys.argv[1], "a", "%p", level + 1)
        use(sys.argv[1], "b", "%a", level + 1)
    else:
        print(f'%b, %b.ctl = LogicalNot(%p) name("b") : ({FLAG}) -> ({FLAG})')
    print(f"return(%b) : {FLAG}\n}}")
