"""Draws programs of nested conditionals, loops, side effects and gradients from a seed.

    python random_programs.py SEED FILE    writes a program's GraphDef, and prints its outputs

One value is threaded through every statement. Its edges put the side effects in a single order,
so that a program has only one right result.
"""

import itertools
import random
import sys
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import tensorflow.compat.v1 as tf
from graphs import build, session
from values import assert_same_tensors

MAX_DEPTH = 3
MAX_DRAWS = 20
TRIP_COUNTS = [(0, 3), (1, 1), (3, 0), (3, 2)]


def make_feeds():
    """Each setting of the flags and the index with each trip count, and some failing asserts."""
    values = np.random.default_rng(0)
    feeds = [
        {
            **{"p:0": p, "q:0": q, "k:0": k, "n:0": n, "m:0": m, "ok:0": True},
            **{name: values.uniform(-1, 1, 2).astype(np.float32) for name in ("x:0", "y:0")},
        }
        for p, q, k, (n, m) in itertools.product(
            [False, True], [False, True], range(3), TRIP_COUNTS
        )
    ]
    return feeds + [{**feed, "ok:0": False} for feed in feeds[::7]]


FEEDS = make_feeds()


@dataclass(frozen=True)
class Scope:
    """What a block may use. Each value is a float vector of two elements."""

    values: tuple
    counters: tuple = ()
    predicates: tuple = ()
    depth: int = 0
    # The iterations of a map have no order among them.
    ordered: bool = True

    def enter(self, *values, counters=(), ordered=True):
        return replace(
            self,
            values=self.values + values,
            counters=self.counters + counters,
            depth=self.depth + 1,
            ordered=self.ordered and ordered,
        )


class Generator:
    """Makes one program in the default graph."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.v1 = not self.chance(0.15)
        self.gradient = self.chance(0.35)
        self.constructs_left = self.random.randint(1, 4 if self.gradient else 7)
        self.fetches = []
        self.has_effects = False

    def chance(self, share):
        return self.random.random() < share

    def pick(self, options):
        return self.random.choice(options)

    def program(self):
        x, y = (tf.placeholder(tf.float32, [2], name) for name in "xy")
        p, q, self.ok = (tf.placeholder(tf.bool, [], name) for name in ("p", "q", "ok"))
        self.k, self.n, self.m = (tf.placeholder(tf.int32, [], name) for name in "knm")
        self.weight = tf.get_variable("weight", initializer=[0.5, -0.25], use_resource=True)
        self.count = tf.get_variable("count", initializer=0, use_resource=True)
        self.history = tf.get_variable("history", initializer=1, use_resource=True)
        tf.variables_initializer([self.weight, self.count, self.history], name="init")
        tf.stack([self.count.read_value(), self.history.read_value()], name="state")

        value, scope = x, Scope((x, y), predicates=(p, q))
        while self.constructs_left:
            value, scope = self.block(value, scope)
        results = [value, *self.random.sample(scope.values, self.random.randint(0, 2))]
        if self.gradient:
            gradients = tf.gradients(tf.reduce_sum(value), [x, y, self.weight])
            results += [gradient for gradient in gradients if gradient is not None]
        for result in results:
            # Some fetches name a Merge or an Exit itself.
            fetched = result if self.chance(0.5) else tf.identity(result, "out")
            if fetched.name not in self.fetches:
                self.fetches.append(fetched.name)
        graph = tf.get_default_graph()
        tf.identity_n([graph.get_tensor_by_name(name) for name in self.fetches], "together")

    def block(self, value, scope):
        for _ in range(self.random.randint(1, 3)):
            if self.constructs_left and scope.depth < MAX_DEPTH and self.chance(0.6):
                self.constructs_left -= 1
                kinds = [self.cond] * 5 + [self.loop] * 5
                kinds += [self.case, self.switch_case, self.scan, self.map]
                results = self.pick(kinds)(value, scope)
                value = 0.5 * value + results[0]
                if self.chance(0.7):
                    value = tf.sin(value + self.pick(results))
                scope = replace(scope, values=(*scope.values, *results))
            elif self.chance(0.3):
                value = self.effect(value, scope)
            else:
                value = self.arithmetic(value, scope)
            scope = replace(scope, values=(*scope.values, value))
            if self.chance(0.2):
                scope = replace(scope, predicates=(*scope.predicates, self.predicate(scope)))
        return value, scope

    def constant(self):
        return tf.constant([self.pick([0.25, -0.5, 1.0]), self.pick([0.75, -1.0])])

    def operand(self, scope):
        options = [lambda: self.pick(scope.values)] * 4
        options += [self.constant, self.weight.read_value, lambda: tf.cos(self.pick(scope.values))]
        if scope.counters:
            options.append(lambda: tf.fill([2], tf.cast(self.pick(scope.counters), tf.float32)))
        return self.pick(options)()

    def arithmetic(self, value, scope):
        combine = self.pick([tf.add, tf.subtract, tf.multiply])
        return self.pick([tf.sin, tf.tanh])(combine(value, self.operand(scope)))

    def effect(self, value, scope):
        kind = self.pick(["assert", "count", "record" if scope.ordered else "count"])
        step = self.random.randint(1, 50)
        self.has_effects = True
        with tf.control_dependencies([tf.identity(value)]):
            if kind == "assert":
                done = tf.Assert(tf.logical_or(self.ok, self.predicate(scope)), [self.k])
            elif kind == "count":
                done = self.count.assign_add(step, read_value=False)
            else:
                seen = self.history.read_value()
                done = self.history.assign((seen * 3 + step) % 1009, read_value=False)
                value += tf.cast(seen, tf.float32) / 1024
        with tf.control_dependencies([done]):
            return tf.identity(value)

    def predicate(self, scope):
        options = [lambda: self.pick(scope.predicates)] * 5
        options += [
            lambda: tf.logical_not(self.pick(scope.predicates)),
            lambda: tf.identity(self.pick(scope.predicates)),
            lambda: self.pick([self.k, self.n, self.m]) > self.pick([0, 1]),
            lambda: tf.reduce_sum(self.pick(scope.values)) > 0.1234,
            lambda: tf.constant(self.chance(0.5)),
        ]
        if scope.counters:
            options += [lambda: tf.equal(self.pick(scope.counters) % 2, 0)] * 3
        return self.pick(options)()

    def branches(self, count, value, scope):
        width = self.random.randint(1, 3)

        def branch():
            if self.chance(0.2):
                return [self.pick([self.constant, lambda: value])() for _ in range(width)]
            result, inner = self.block(value, scope.enter())
            return [result, *(self.operand(inner) for _ in range(width - 1))]

        return [branch] * count

    def cond(self, value, scope):
        return tf.nest.flatten(tf.cond(self.predicate(scope), *self.branches(2, value, scope)))

    def case(self, value, scope):
        default, *branches = self.branches(3, value, scope)
        pairs = [(self.predicate(scope), branch) for branch in branches]
        return tf.nest.flatten(tf.case(pairs, default))

    def switch_case(self, value, scope):
        index = self.pick([self.k, self.n, *scope.counters])
        branches = self.branches(self.random.randint(2, 3), value, scope)
        return tf.nest.flatten(tf.switch_case(index, branches))

    def loop(self, value, scope):
        limit = self.pick([self.n, self.n, self.m, self.m, 0, 1, 2, *scope.counters])
        extras = [self.operand(scope) for _ in range(self.random.randint(0, 3))]

        def condition(i, carried, *_):
            more = i < limit
            if self.chance(0.15):
                return tf.logical_and(more, tf.reduce_sum(carried) < 1.2345)
            if self.chance(0.15):
                return tf.cond(self.predicate(scope), lambda: more, lambda: i + 1 < limit)
            return more

        def body(i, carried, *others):
            result, inner = self.block(carried, scope.enter(carried, *others, counters=(i,)))
            # A variable stays as it is, takes the place of another, or gets a new value.
            updates = [
                self.pick([other, self.pick(others), self.operand(inner)]) for other in others
            ]
            return [i + 1, result, *updates]

        parallel = self.pick([1, 10, 32])
        results = tf.while_loop(condition, body, [0, value, *extras], parallel_iterations=parallel)
        if self.chance(0.2):
            return [*results[1:], tf.fill([2], tf.cast(results[0], tf.float32))]
        return list(results[1:])

    def rows(self, value):
        """A matrix with at least one row, as a scan starts by reading one."""
        count = self.pick([self.n + 1, self.m + 1, 2])
        return tf.cast(tf.range(count), tf.float32)[:, None] * 0.25 + value

    def scan(self, value, scope):
        def step(carried, row):
            return self.block(carried + row, scope.enter(carried, row))[0]

        steps = tf.scan(step, self.rows(self.pick(scope.values)), value)
        return [tf.reshape(steps[-1], [2]), tf.reshape(tf.reduce_mean(steps, 0), [2])]

    def map(self, value, scope):
        def step(row):
            return self.block(row, scope.enter(row, ordered=False))[0]

        return [tf.reshape(tf.reduce_mean(tf.map_fn(step, self.rows(value)), 0), [2])]


@dataclass
class Program:
    graph_def: tf.GraphDef
    fetches: list
    has_effects: bool
    expected: list = field(default_factory=list)

    @property
    def outputs(self):
        return [*self.fetches, "state:0", "init"]

    def fetched_together(self):
        """The same program, with outputs of which none can be computed without the others."""
        return replace(self, fetches=[f"together:{i}" for i in range(len(self.fetches))])

    def outcomes(self, graph_def):
        """For each feed, the fetches and then the variables, or None if an assert fails."""
        outcomes = []
        with session(graph_def) as running:
            for feed in FEEDS:
                running.run("init")
                known = {k: v for k, v in feed.items() if has_tensor(running.graph, k)}
                try:
                    outcomes.append([*running.run(self.fetches, known), running.run("state:0")])
                except tf.errors.InvalidArgumentError as error:
                    if feed["ok:0"] or "assertion failed" not in error.message:
                        raise
                    outcomes.append(None)
        return outcomes

    def assert_agrees(self, graph_def):
        for feed, expected, actual in zip(
            FEEDS, self.expected, self.outcomes(graph_def), strict=True
        ):
            assert (actual is None) == (expected is None), (
                f"only one graph fails an assert on {feed}"
            )
            assert_same_tensors(
                actual or [], expected or [], rtol=1e-4, atol=1e-4, message=str(feed)
            )


def has_tensor(graph, name):
    try:
        graph.get_tensor_by_name(name)
    except KeyError:
        return False
    return True


def draw(seed):
    """The program of a seed, with its outcomes in TensorFlow.

    TensorFlow cannot build or run every mixture, such as the gradient of a Case in a V1 loop.
    Another program is drawn in place of those.
    """
    errors = []
    for attempt in range(MAX_DRAWS):
        generator = Generator(f"{seed}/{attempt}")
        try:
            graph_def = build(generator.program, generator.v1)
            program = Program(graph_def, generator.fetches, generator.has_effects)
            program.expected = program.outcomes(program.graph_def)
        except (tf.errors.OpError, AttributeError, LookupError, TypeError, ValueError) as error:
            errors.append(error)
        else:
            return program
    raise AssertionError(f"TensorFlow runs no program of seed {seed}: {errors}")


if __name__ == "__main__":
    drawn = draw(sys.argv[1])
    Path(sys.argv[2]).write_bytes(drawn.graph_def.SerializeToString())
    print(",".join(drawn.outputs))
