"""Freezing a While whose body returns variable handles at other indices."""

import pytest
import tensorflow.compat.v1 as tf
import tfgopt
from graphs import control_flow_version, count_ops, run


@pytest.mark.parametrize("is_lowered", [True, False], ids=["lowered", "functional"])
@pytest.mark.parametrize("order", [(0, 1, 2), (1, 0, 2), (1, 2, 0), (1, 1, 2), (2, 2, 0)], ids=str)
def test_freezing_keeps_the_result_of_a_loop_that_permutes_handles(tmp_path, order, is_lowered):
    def run_iteration(index, total, *handles):
        for handle in handles:
            value = tf.raw_ops.ReadVariableOp(resource=handle, dtype=tf.float32)
            total = total * 4 + tf.reshape(value, [])
        return index + 1, total, *(handles[i] for i in order)

    with control_flow_version(v1=False), tf.Graph().as_default() as graph:
        variables = [tf.Variable(value, use_resource=True) for value in (1.0, 2.0, 3.0)]
        count = tf.placeholder(tf.int32, [], "count")
        initial = (0, 0.0, *(variable.handle for variable in variables))
        tf.identity(tf.while_loop(lambda i, *_: i < count, run_iteration, initial)[1], "y")
        if not is_lowered:
            graph.get_operation_by_name("while")._clear_attr("_lower_using_switch_merge")
        init = tf.global_variables_initializer()
        with tf.Session() as session:
            session.run(init)
            tf.train.Saver().save(session, f"{tmp_path}/model")

    frozen = tfgopt.optimize(tfgopt.load(f"{tmp_path}/model.meta"), outputs=["y"]).to_bytes()
    after, feeds = tf.GraphDef.FromString(frozen), {"count:0": 3}
    assert not count_ops(after)["VarHandleOp"]
    assert run(after, "y:0", feeds) == run(graph.as_graph_def(), "y:0", feeds, init.name)
