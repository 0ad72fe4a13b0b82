"""Each way in which a variable can be read, passed on or written."""

import numpy as np
import pytest
import tensorflow as tf
import tfgopt
from commands import snapshot

from .exports import DEFAULT, WORDS, sample, save_module, variable, write_vocabulary
from .loaders import (
    assert_close,
    assert_same_in_both_loaders,
    expect_error,
    meta_graph_of,
    ops_of,
    optimize,
    run_in_v1_loader,
    run_in_v2_loader,
    save_v1,
    v1,
    v1_session,
    variables_of,
)

CALLS = [(DEFAULT, {"x": sample(3, 3) * sign}) for sign in (1, -1, 1)]
either_variable = pytest.mark.parametrize("resource", [False, True], ids=["ref", "resource"])


def is_positive(x):
    return tf.reduce_sum(x) > 0


def repeat(body, x):
    return v1.while_loop(lambda i, _: i < 3, lambda i, y: (i + 1, body(y, i)), [0, x])[1]


def after(effect, compute):
    with tf.control_dependencies([effect]):
        return compute()


def saved(path, compute, resource, control_flow_v2=False, **options):
    """A model of `compute(x, v, w)`, where `v` and `w` are variables."""

    def build():
        x = v1.placeholder(tf.float32, [3, 3], "x")
        v, w = (
            v1.Variable(sample(3, 3, seed=i), name="vw"[i], use_resource=resource) for i in (0, 1)
        )
        return {"x": x}, {"y": tf.identity(compute(x, v, w), "y")}

    return save_v1(path / "in", build, control_flow_v2, **options)


READS = {
    "plain": lambda x, v, w: x @ v + w,
    "fetched": lambda x, v, w: v,
    "cond": lambda x, v, w: v1.cond(is_positive(x), lambda: x @ v, lambda: x - w),
    "case": lambda x, v, w: tf.switch_case(
        tf.cast(is_positive(x), tf.int32), [lambda: x @ v, lambda: x - w]
    ),
    "loop": lambda x, v, w: repeat(lambda y, _: y @ v + w, x),
    "gather in a loop": lambda x, v, w: repeat(lambda y, i: y + tf.gather(v, i), x),
    "nested": lambda x, v, w: repeat(
        lambda y, i: v1.cond(i > 0, lambda: y * tf.gather(v, i), lambda: y + w), x
    ),
    "batched gather": lambda x, v, w: x + tf.gather(v, [[0], [2], [1]], batch_dims=1),
    "gather_nd": lambda x, v, w: x + tf.gather_nd(v, [[0, 1], [2, 2], [1, 0]]),
    "initialized": lambda x, v, w: v1.cond(v1.is_variable_initialized(v), lambda: x * v, lambda: x),
}


@either_variable
@pytest.mark.parametrize("control_flow_v2", [False, True], ids=["v1", "v2"])
@pytest.mark.parametrize("name", READS)
def test_reads_are_frozen(name, resource, control_flow_v2, tmp_path):
    source = saved(tmp_path, READS[name], resource, control_flow_v2)
    expected = run_in_v1_loader(source, CALLS)
    for form in ("functional", "keep", "v1"):
        optimize(source, tmp_path / form, "--control-flow", form)
        assert not [
            op for op in ops_of(tmp_path / form) if "Var" in op or "Resource" in op or "Ref" in op
        ]
        assert_close(run_in_v1_loader(tmp_path / form, CALLS), expected)
    assert_close(run_in_v2_loader(tmp_path / "functional", CALLS), expected)


def test_the_shape_of_a_variable(tmp_path):
    def compute(x, v, w):
        return x * tf.cast(tf.raw_ops.VariableShape(input=v.handle, out_type=tf.int64)[0], x.dtype)

    source = saved(tmp_path, compute, resource=True)
    optimize(source, tmp_path / "out")
    assert ops_of(tmp_path / "out").keys() <= {"Placeholder", "Const", "Mul", "Identity"}
    assert_same_in_both_loaders(source, tmp_path / "out", CALLS)


def increment(v, x):
    return tf.identity(v.assign_add(x))


WRITES = {
    "plain": lambda x, v, w: increment(v, x * w),
    "cond": lambda x, v, w: v1.cond(is_positive(x), lambda: increment(v, x * w), lambda: x + v),
    "loop": lambda x, v, w: repeat(lambda y, _: increment(v, y * w), x),
    "scatter": lambda x, v, w: tf.identity(v1.scatter_add(v, [1], x[:1])) * w,
}


@pytest.mark.parametrize(
    ("resource", "control_flow_v2"), [(False, False), (True, False), (True, True)]
)
@pytest.mark.parametrize("name", WRITES)
def test_a_written_variable_stays_with_its_value(name, resource, control_flow_v2, tmp_path):
    source = saved(tmp_path, WRITES[name], resource, control_flow_v2)
    report = optimize(source, tmp_path / "out")
    assert variables_of(tmp_path / "out") == ["v"]
    assert any(remark.startswith("'v' stays a variable: '") for remark in report["remarks"])
    assert_close(*(run_in_v1_loader(path, CALLS) for path in (tmp_path / "out", source)))
    assert "may write it" in expect_error(tmp_path, source, tmp_path / "out.pb")


@either_variable
def test_the_new_saver_saves_and_restores(resource, tmp_path):
    optimize(saved(tmp_path, WRITES["plain"], resource), tmp_path / "out")
    with v1_session() as running:
        meta = v1.saved_model.load(running, ["serve"], str(tmp_path / "out"))
        (v,) = v1.global_variables()
        saver = v1.train.Saver(saver_def=meta.saver_def)
        written = running.run("y:0", {"x:0": sample(3, 3)})
        prefix = saver.save(running, str(tmp_path / "later"))
        running.run("y:0", {"x:0": sample(3, 3)})
        saver.restore(running, prefix)
        np.testing.assert_array_equal(running.run(v), written)


@pytest.mark.parametrize(
    ("resource", "control_flow_v2"), [(False, False), (True, False), (True, True)]
)
@pytest.mark.parametrize("flag", ["pinned", "variable"])
def test_a_write_in_a_dead_branch_does_not_count(flag, resource, control_flow_v2, tmp_path):
    def compute(x, v, w):
        if flag == "pinned":
            training = v1.placeholder_with_default(False, [], "training")
        else:
            training = v1.Variable(False, use_resource=resource)
        return v1.cond(tf.identity(training), lambda: increment(v, x), lambda: x * v + w)

    source = saved(tmp_path, compute, resource, control_flow_v2)
    optimize(source, tmp_path / "out", *(["--set", "training=false"] if flag == "pinned" else []))
    assert ops_of(tmp_path / "out").keys() <= {"Placeholder", "Const", "Mul", "AddV2", "Identity"}
    assert_same_in_both_loaders(source, tmp_path / "out", CALLS)


@either_variable
def test_a_variable_that_the_init_op_changes_stays(resource, tmp_path):
    def main_op():
        return tf.group(v1.global_variables()[0].assign_add(tf.ones([3, 3])))

    source = saved(tmp_path, READS["plain"], resource, main_op=main_op)
    optimize(source, tmp_path / "out")
    assert variables_of(tmp_path / "out") == ["v"]
    assert_same_in_both_loaders(source, tmp_path / "out", CALLS)
    assert "variable 'v'" in expect_error(tmp_path, source, tmp_path / "out.pb")


def test_a_write_through_another_node_of_the_same_name_counts(tmp_path):
    def compute(x, v, w):
        alias = tf.raw_ops.VarHandleOp(dtype=tf.float32, shape=[3, 3], shared_name="v")
        return after(tf.raw_ops.AssignAddVariableOp(resource=alias, value=x), lambda: v * w)

    source = saved(tmp_path, compute, resource=True)
    optimize(source, tmp_path / "out")
    assert "w" not in variables_of(tmp_path / "out")
    assert_close(*(run_in_v1_loader(path, CALLS) for path in (tmp_path / "out", source)))


@either_variable
def test_a_local_variable_is_initialized(resource, tmp_path):
    def compute(x, v, w):
        local = [v1.GraphKeys.LOCAL_VARIABLES]
        return x * v * v1.Variable(3.0, collections=local, use_resource=resource)

    source = saved(tmp_path, compute, resource)
    optimize(source, tmp_path / "out")
    expected = [{"y": inputs["x"] * sample(3, 3) * 3} for _, inputs in CALLS]
    assert_close(run_in_v1_loader(tmp_path / "out", CALLS), expected)
    assert_close(run_in_v2_loader(tmp_path / "out", CALLS), expected)


def test_a_saver_that_computes_is_kept(tmp_path):
    source = saved(tmp_path, READS["plain"], False, saver=lambda: v1.train.Saver(reshape=True))
    report = optimize(source, tmp_path / "out")
    assert any("does not simply copy" in remark for remark in report["remarks"])
    assert_same_in_both_loaders(source, tmp_path / "out", CALLS)
    assert "does not simply copy" in expect_error(tmp_path, source, tmp_path / "out.pb")


@either_variable
def test_keeping_the_variables_of_a_tf1_model(resource, tmp_path):
    def compute(x, v, w):
        v1.train.MomentumOptimizer(0.1, 0.9).minimize(tf.reduce_sum(x @ v))
        return READS["cond"](x, v, w)

    source = saved(tmp_path, compute, resource)
    optimize(source, tmp_path / "out", "--keep-variables")
    assert variables_of(tmp_path / "out") == ["v", "v/Momentum", "w"]
    assert not [op for op in ops_of(tmp_path / "out") if "Apply" in op]
    assert_same_in_both_loaders(source, tmp_path / "out", CALLS)
    report = optimize(source, tmp_path / "out.pb", "--keep-variables")
    assert "a GraphDef holds no values for the variables that are left: v, w" in report["remarks"]
    assert report["after"]["nodes"] == ops_of(tmp_path / "out.pb").total()
    assert variables_of(tmp_path / "out.pb") == ["v", "w"]


def test_a_function_that_reads_and_another_variable_that_is_written(tmp_path):
    m = tf.Module()
    m.a, m.b = variable(3, 3), variable(3, 3, seed=1)
    scale = tf.function(lambda x, v: x * v, experimental_attributes={"_noinline": True})

    def apply(x):
        m.a.assign_add(x)
        return scale(x, m.a) + scale(x, m.b)

    save_module(tmp_path / "in", m, serving_default=(apply, tf.TensorSpec([3, 3])))
    optimize(tmp_path / "in", tmp_path / "out")
    assert_same_in_both_loaders(tmp_path / "in", tmp_path / "out", CALLS)


@pytest.mark.parametrize(
    "options", [{"jit_compile": True}, {"experimental_attributes": {"_noinline": True}}]
)
def test_a_function_that_stays_a_function(options, tmp_path):
    m = tf.Module()
    m.v = variable(3, 3)
    inner = tf.function(lambda x: x @ m.v + tf.gather(m.v, 1), **options)
    save_module(tmp_path / "in", m, serving_default=(lambda x: inner(x), tf.TensorSpec([3, 3])))
    optimize(tmp_path / "in", tmp_path / "out")
    assert not variables_of(tmp_path / "out")
    assert_same_in_both_loaders(tmp_path / "in", tmp_path / "out", CALLS)


@pytest.mark.parametrize("dense", [False, True])
def test_a_table_in_the_checkpoint_keeps_its_contents(dense, tmp_path):
    m, tables = tf.Module(), tf.lookup.experimental
    m.v = variable(3)
    if dense:
        m.table = tables.DenseHashTable(tf.string, tf.float32, -1.0, "", "deleted")
    else:
        m.table = tables.MutableHashTable(tf.string, tf.float32, -1.0)
    m.table.insert(tf.constant(["pear", "apple"]), tf.constant([2.0, 5.0]))
    save_module(
        tmp_path / "in",
        m,
        serving_default=(lambda x: m.table.lookup(x) * m.v, tf.TensorSpec([3], tf.string)),
    )
    optimize(tmp_path / "in", tmp_path / "out")
    assert not variables_of(tmp_path / "out")
    assert_same_in_both_loaders(tmp_path / "in", tmp_path / "out", [(DEFAULT, {"x": WORDS[:, 0]})])
    assert "the table" in expect_error(tmp_path, tmp_path / "in", tmp_path / "out.pb")


def test_tf1_assets_are_found_after_a_move(tmp_path):
    def build():
        x = v1.placeholder(tf.string, [None, 1])
        words = tf.lookup.TextFileInitializer(
            write_vocabulary(tmp_path / "in"), tf.string, -2, tf.int64, -1
        )
        return {"x": x}, {
            "y": tf.gather(v1.Variable(sample(3, 2)), v1.lookup.StaticHashTable(words, 2).lookup(x))
        }

    source = save_v1(
        tmp_path / "in",
        build,
        main_op=v1.tables_initializer,
        assets_collection=lambda: v1.get_collection(v1.GraphKeys.ASSET_FILEPATHS),
    )
    (source / "assets.extra" / "nested").mkdir(parents=True)
    (source / "assets.extra" / "nested" / "warmup").write_bytes(b"requests")
    (tmp_path / "in-fruit.txt").unlink()
    optimize(source, tmp_path / "out")
    moved = (tmp_path / "out").rename(tmp_path / "moved")
    assert (moved / "assets.extra" / "nested" / "warmup").read_bytes() == b"requests"
    assert_same_in_both_loaders(source, moved, [(DEFAULT, {"x": WORDS})])


def test_sparse_and_ragged_signatures(tmp_path):
    info = v1.saved_model.build_tensor_info
    with v1_session() as running:
        sparse, ragged = v1.sparse_placeholder(tf.float32), v1.ragged.placeholder(tf.float32, 1, [])
        v = v1.Variable(2.0)
        signature = v1.saved_model.build_signature_def(
            {"s": info(sparse), "r": info(ragged)},
            {"s": info(sparse.with_values(sparse.values * v)), "r": info(ragged * v)},
            "scale",
        )
        running.run(v.initializer)
        builder = v1.saved_model.Builder(str(tmp_path / "in"))
        builder.add_meta_graph_and_variables(running, ["serve"], {DEFAULT: signature})
        builder.save()
    optimize(tmp_path / "in", tmp_path / "out")
    assert meta_graph_of(tmp_path / "out").signature_def[DEFAULT] == signature
    assert [
        spec.kind for spec in tfgopt.load(tmp_path / "out").signatures[DEFAULT].inputs.values()
    ] == ["composite", "sparse"]
    inputs = {
        "s_indices": np.array([[0, 1]]),
        "s_values": sample(1),
        "s_dense_shape": np.array([2, 2]),
        "r_component_0": sample(3),
        "r_component_1": np.array([0, 1, 3]),
    }
    assert_close(
        *(run_in_v2_loader(tmp_path / name, [(DEFAULT, inputs)]) for name in ("out", "in"))
    )


def test_one_signature_feeds_what_another_computes(tmp_path):
    with v1_session() as running:
        x = v1.placeholder(tf.float32, [3, 3])
        middle = tf.identity(x * v1.Variable(2.0))
        y = middle * v1.Variable(3.0)
        running.run(v1.global_variables_initializer())
        make = v1.saved_model.predict_signature_def
        signatures = {DEFAULT: make({"x": x}, {"y": y}), "tail": make({"x": middle}, {"y": y})}
        builder = v1.saved_model.Builder(str(tmp_path / "in"))
        builder.add_meta_graph_and_variables(running, ["serve"], signatures)
        builder.save()
    optimize(tmp_path / "in", tmp_path / "out")
    assert_same_in_both_loaders(tmp_path / "in", tmp_path / "out", [*CALLS, ("tail", CALLS[0][1])])


def test_other_inputs_and_outputs_make_a_new_signature(tmp_path):
    def compute(x, v, w):
        return tf.negative(tf.add(tf.matmul(x, v, name="product"), w, name="sum"))

    source, x = saved(tmp_path, compute, resource=True), sample(3, 3)
    optimize(source, tmp_path / "head", "--outputs", "product")
    assert_close(
        run_in_v2_loader(tmp_path / "head", [(DEFAULT, {"x": x})]), [{"product": x @ sample(3, 3)}]
    )
    optimize(source, tmp_path / "tail", "--inputs", "product")
    assert_close(
        run_in_v2_loader(tmp_path / "tail", [(DEFAULT, {"product": x})]),
        [{"y": -x - sample(3, 3, seed=1)}],
    )


def test_a_model_with_no_signature_loses_nothing(tmp_path):
    m = tf.Module()
    m.v = variable(3, 3)
    m.f = tf.function(
        lambda x: x @ m.v + tf.zeros([3, 3]) * 2, input_signature=[tf.TensorSpec([3, 3])]
    )
    tf.saved_model.save(m, str(tmp_path / "in"), signatures={})
    report = optimize(tmp_path / "in", tmp_path / "out")
    assert "no signature" in report["remarks"][0]
    loaded = tf.saved_model.load(tmp_path / "out")
    assert_close([loaded.v, loaded.f(sample(3, 3))], [m.v, m.f(sample(3, 3))])
    assert "cannot hold the value of the variable" in expect_error(
        tmp_path, tmp_path / "in", tmp_path / "out.pb"
    )


def test_with_no_checkpoint_the_variables_stay(tmp_path):
    source = saved(tmp_path, READS["plain"], resource=False)
    (source / "variables").rename(tmp_path / "variables")
    for name in ("out", "out.pb"):
        assert "no checkpoint" in optimize(source, tmp_path / name)["remarks"][0]
        assert variables_of(tmp_path / name) == ["v", "w"]
    assert not snapshot(tmp_path / "out" / "variables")
    (tmp_path / "variables").replace(tmp_path / "out" / "variables")
    x = CALLS[0][1]["x"]
    assert_close(
        run_in_v1_loader(tmp_path / "out", CALLS[:1]),
        [{"y": x @ sample(3, 3) + sample(3, 3, seed=1)}],
    )


def test_a_table_with_no_name_keeps_the_object_graph(tmp_path):
    m = tf.Module()
    pairs = tf.lookup.KeyValueTensorInitializer(["pear", "apple"], [2, 5])
    m.table = tf.lookup.StaticHashTable(pairs, 0, experimental_is_anonymous=True)
    save_module(
        tmp_path / "in",
        m,
        serving_default=(lambda x: m.table.lookup(x), tf.TensorSpec([3, 1], tf.string)),
    )
    assert (
        "only the object graph keeps" in optimize(tmp_path / "in", tmp_path / "out")["remarks"][0]
    )
    assert_close(
        *(run_in_v2_loader(tmp_path / name, [(DEFAULT, {"x": WORDS})]) for name in ("out", "in"))
    )


def test_a_variable_that_a_loop_reads_twice(tmp_path):
    m = tf.Module()
    m.v = variable(3, 3)
    twice = lambda x: repeat(lambda y, _: y @ m.v + y * m.v, x)  # noqa: E731
    save_module(tmp_path / "in", m, serving_default=(twice, tf.TensorSpec([3, 3])))
    optimize(tmp_path / "in", tmp_path / "out")
    assert not any(
        f.control_ret for f in meta_graph_of(tmp_path / "out").graph_def.library.function
    )
    assert_same_in_both_loaders(tmp_path / "in", tmp_path / "out", CALLS)


def test_a_custom_gradient_is_kept_with_what_it_captures_or_else_dropped(tmp_path):
    @tf.custom_gradient
    def damp(x):
        factor = tf.identity(x) * (tf.constant(0.25) + 0.25)
        return tf.identity(x), lambda gradient: gradient * factor

    m = tf.Module()
    m.v = variable(3, 3)
    save_module(
        tmp_path / "in",
        m,
        serving_default=(lambda x: damp(x @ m.v) + tf.stop_gradient(m.v), tf.TensorSpec([3, 3])),
    )
    optimize(tmp_path / "in", tmp_path / "kept", "--keep-variables")

    def gradient(path):
        model = tf.saved_model.load(path)
        with tf.GradientTape() as tape:
            y = model.serving_default(sample(3, 3))
        return tape.gradient(y, model.v)

    assert_close(gradient(tmp_path / "kept"), gradient(tmp_path / "in"))
    assert optimize(tmp_path / "in", tmp_path / "frozen")["after"]["functions"] == 0
    assert_same_in_both_loaders(tmp_path / "in", tmp_path / "frozen", CALLS)


def test_smaller_weights_leave_the_constants_that_the_object_graph_reads(tmp_path):
    m = tf.Module()
    m.v, weights = variable(3), tf.constant(sample(3, 1000))
    save_module(
        tmp_path / "in", m, serving_default=(lambda x: (x * m.v) @ weights, tf.TensorSpec([3, 3]))
    )
    optimize(tmp_path / "in", tmp_path / "out", "--keep-variables", "--weights", "float16")
    assert_same_in_both_loaders(tmp_path / "in", tmp_path / "out", CALLS)
