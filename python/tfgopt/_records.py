"""The dicts that tfgopt returns, and that `--json` prints. Only the type checker imports this."""

from typing import Literal, NotRequired, TypedDict

type Shape = list[int | None] | None


class Tensor(TypedDict):
    """An output of a node, or the value of a variable."""

    #: The node, or `node:index` for a later output.
    name: str
    #: The op type of the node.
    op: str
    #: `unknown` if it cannot be inferred.
    dtype: str
    #: None for an unknown rank, and for an unknown size.
    shape: Shape
    #: Only for a tensor inside a function.
    function: NotRequired[str]
    #: Only for an input: whether it has a default.
    optional: NotRequired[bool]
    #: Only for an input: whether the outputs depend on it.
    needed: NotRequired[bool]
    #: Only in the lists of the largest tensors.
    bytes: NotRequired[int]


class Issue(TypedDict):
    #: How many nodes have the issue.
    count: int
    #: Their op types.
    ops: list[str]
    #: The first few of them.
    nodes: list[str]


class DeploymentIssue(Issue):
    """Something in a model that can prevent its deployment."""

    #: An identifier, such as `variables`.
    kind: str
    #: The kind, in words.
    title: str
    #: What to do about it.
    fix: str
    #: Arguments for `tfgopt optimize` that do so, if there are any.
    flags: list[str]


class SignatureTensor(TypedDict):
    """An input or output of a signature."""

    #: `dense`, `sparse` or `composite`.
    kind: str
    #: The tensors of the graph that hold it.
    names: tuple[str, ...]
    dtype: str
    shape: tuple[int | None, ...] | None


class SignatureInfo(TypedDict):
    """A signature of a SavedModel or MetaGraph."""

    #: By key.
    inputs: dict[str, SignatureTensor]
    #: By key.
    outputs: dict[str, SignatureTensor]
    #: TF Serving's method.
    method_name: str


class Counts(TypedDict):
    """The size of a model."""

    #: In the graph and its functions.
    nodes: int
    #: In the library.
    functions: int
    #: The size of all its files.
    bytes: int
    #: The number of nodes of each op type.
    ops: dict[str, int]


class GraphCosts(TypedDict):
    inputs: list[Tensor]
    outputs: list[Tensor]
    #: Only with `--all`.
    tensors: NotRequired[list[Tensor]]
    largest_weights: list[Tensor]
    largest_activations: list[Tensor]
    #: The number of elements in the weights.
    parameters: int
    #: Floating-point operations of one run, by op type.
    flops_by_op: dict[str, int]
    #: How many nodes have no FLOP count, because their shapes are unknown.
    uncounted_nodes: int
    #: The bytes of the variables, and of the constants of each dtype.
    tensor_bytes: dict[str, int]


class ModelInfo(Counts, GraphCosts):
    """The result of `tfgopt inspect`."""

    #: The path that was read.
    model: str
    #: `GraphDef`, `MetaGraphDef` or `SavedModel`.
    format: str
    #: Those of the MetaGraph.
    tags: list[str]
    #: The prefix of the checkpoint.
    checkpoint: str | None
    #: By key.
    signatures: dict[str, SignatureInfo]
    #: Whether neither a signature nor the caller named the outputs.
    outputs_are_guessed: bool
    #: The sum of `flops_by_op`.
    flops: int
    obstacles: list[DeploymentIssue]


class OutputComparison(TypedDict):
    """How one output of two models compares."""

    #: The signature's key, if the output belongs to one.
    signature: str | None
    name: str
    dtype: str
    shape: list[int]
    #: `random` and `empty` mean that its values could not be compared.
    status: Literal["equal", "different", "random", "empty"]
    #: The largest difference, as a share of the largest value.
    error: float
    #: The largest `error` that is accepted.
    tolerance: float
    #: How the output differs, if it does.
    problem: str | None


#: The first rewrite after which the outputs differ.
Culprit = TypedDict("Culprit", {"pass": str | None, "rule": str | None, "place": str | None})


class Verification(TypedDict):
    """The result of `tfgopt verify`."""

    #: Whether `problems` is empty.
    equal: bool
    #: One message for each difference.
    problems: list[str]
    outputs: list[OutputComparison]
    #: How many sets of inputs were run.
    runs: int
    #: The seed of the generated inputs.
    seed: int
    #: Only in the `MismatchError` of `optimize`.
    culprit: NotRequired[Culprit]


class PassCost(TypedDict):
    """What one pass did."""

    name: str
    seconds: float
    #: The change in the number of nodes.
    nodes: int
    #: How often each of its rules applied.
    rules: dict[str, int]


class Interface(TypedDict):
    inputs: list[str]
    outputs: list[str]
    #: What was left unchanged, and why.
    remarks: list[str]


class Summary(Counts, Interface):
    """The result of `Model.summarize`."""


class OptimizationReport(Interface):
    """The result of `tfgopt optimize`."""

    #: The path that was read.
    model: str
    #: The path that was written.
    output: str | None
    before: Counts
    after: Counts
    #: Only with `--report`.
    passes: NotRequired[list[PassCost]]
    #: Only with `--verify`.
    verification: NotRequired[Verification]
    #: The elapsed time, without verification.
    seconds: float


# The rest is internal. Each is the struct of the same name in C++, unless it says otherwise.


class Remark(TypedDict):
    node: str
    rule: str
    reason: str
    stack: list[str]
    text: str


class GraphSummary(TypedDict):
    """`Summary` in lib/Inspection/Summary.h."""

    nodes: int
    functions: int
    ops: dict[str, int]
    inputs: list[str]
    remarks: list[Remark]


class Inspection(GraphCosts):
    issues: dict[str, Issue]


class TraceResult(TypedDict):
    passes: list[PassCost]
    events: int
    last_pass: str
    last_rule: str
    last_location: str


class RestoredTensor(TypedDict):
    key: str
    slice: str
    dtype: int


class OutputType(TypedDict):
    dtype: int
    shape: Shape


class StepInfo(TypedDict):
    name: str
    is_skippable: bool


class Format(TypedDict):
    extension: str
    is_mlir: bool
