"""`verify` runs no op that reaches outside the graph, unless it is told to."""

from pathlib import Path

import pytest
import tensorflow as tf2
import tensorflow.compat.v1 as tf
import tfgopt
from commands import command
from formats import save
from graphs import build
from passes.rule_cases import table
from tfgopt._verification.safety import describe_unsafe_op

pytestmark = pytest.mark.usefixtures("in_tmp_path")


def graph_after(effect, v1_control_flow=True):
    def model():
        x = tf.placeholder(tf.float32, [2], "x")
        with tf.control_dependencies([effect(x)]):
            tf.identity(x, name="y")

    return build(model, v1_control_flow)


def touch(x):
    with tf.control_dependencies([tf.io.write_file("touched", "", name="write")]):
        return tf.identity(x)


@table(
    write=touch,
    call=lambda x: tf.function(lambda x: tf.function(touch)(x))(x),
    branch=lambda x: tf.cond(x[0] > 0, lambda: touch(x), lambda: x),
    dataset=lambda x: tf.data.Dataset.from_tensors(x).map(touch).get_single_element(),
    print_to_file=lambda x: tf.print(x, output_stream="file://touched"),
)
@pytest.mark.parametrize("side", [0, 1])
def test_neither_model_runs_unless_it_is_allowed(case, side):
    models = [save(graph_after(tf.negative), "safe.pb")]
    models.insert(side, save(graph_after(case, v1_control_flow=False), "unsafe.pb"))
    message = command("verify", *models, "--outputs", "y", status=1).stderr
    assert "unsafe.pb: is not run, because node '" in message and "uses files" in message
    assert not Path("touched").exists()
    command("verify", *models, "--outputs", "y", "--allow-unsafe-ops")
    assert Path("touched").exists()


def test_python_is_not_called():
    calls = []
    graph = graph_after(lambda x: tf.py_func(lambda x: calls.append(x) or x, [x], tf.float32))
    with pytest.raises(tfgopt.InputError, match=r"\(PyFunc\) runs Python"):
        tfgopt.optimize(graph, verify=True)
    assert not calls


def test_nodes_that_the_outputs_do_not_need_are_no_reason():
    graph = graph_after(lambda x: (touch(x), -x)[1])
    tfgopt.optimize(graph, outputs=["y"], verify=True)
    assert not Path("touched").exists()


def test_a_saved_model_may_read_its_assets_and_no_other_file():
    Path("note.txt").write_text("text")
    module = tf2.Module()
    module.asset = tf2.saved_model.Asset("note.txt")
    for name, path in (("own", lambda: module.asset), ("other", lambda: "note.txt")):
        read = tf2.function(lambda path=path: tf2.io.read_file(path()), input_signature=[])
        tf2.saved_model.save(module, name, read)
    assert tfgopt.verify("own", "own")["outputs"][0]["status"] == "equal"
    with pytest.raises(tfgopt.InputError, match=r"\(ReadFile\) uses files"):
        tfgopt.verify("other", "other")


@pytest.mark.parametrize("step", ["init", "restore"])
def test_loading_a_saved_model_is_checked_too(step):
    with tf.Graph().as_default(), tf.Session() as running:
        x, gain = tf.placeholder(tf.float32, [2]), tf.Variable(2.0)
        running.run(gain.initializer)
        effect, saver = touch(gain).op, tf.train.Saver()
        if step == "restore":
            saver.saver_def.restore_op_name = effect.name
        builder = tf.saved_model.Builder("model")
        signature = tf.saved_model.predict_signature_def({"x": x}, {"y": x * gain})
        main_op = effect if step == "init" else None
        builder.add_meta_graph_and_variables(
            running, ["serve"], {"serving_default": signature}, main_op=main_op, saver=saver
        )
        builder.save()
    assert "(WriteFile) uses files" in command("verify", "model", "model", status=1).stderr
    assert not Path("touched").exists()


UNSAFE = """
    ReadFile WriteFile MatchingFiles Save SaveV2 SaveSlices MergeV2Checkpoints RestoreV2
    LoadAndRemapMatrix GenerateVocabRemapping InitializeTableFromTextFileV2 ImmutableConst
    WholeFileReaderV2 ReaderReadV2 RecordInput Skipgram TextLineDataset TFRecordDataset CSVDataset
    CacheDataset SaveDataset LoadDataset SnapshotDatasetV2 SqlDataset DatasetToTFRecord
    CreateSummaryFileWriter CreateSummaryDbWriter FileSystemSetConfiguration DumpTensor
    DebugIdentity DebugIdentityV2 RpcClient RpcServer DataServiceDataset RegisterDataset RemoteCall
    Send _Recv CollectiveReduceV2 PyFunc PyFuncStateless EagerPyFunc DatasetFromGraph XlaCallModule
    XlaCustomCall Abort
"""
SAFE = """
    Conv2D Assert PrintV2 ShardedFilename StringJoin HashTableV2 LookupTableImportV2 DecodeJpeg
    ParseExampleV2 DecodeProtoV2 FixedUnigramCandidateSampler ScalarSummary AssignVariableOp While
    StatefulPartitionedCall RandomUniform TensorArrayV3 FIFOQueueV2 Fill
"""


def test_the_kinds_of_op():
    unsafe_ops = {op: describe_unsafe_op(tf.NodeDef(op=op)) for op in (UNSAFE + SAFE).split()}
    assert [op for op, risk in unsafe_ops.items() if risk] == UNSAFE.split()
    vocabulary = {"vocab_file": tf.AttrValue(s=b"words.txt")}
    assert describe_unsafe_op(tf.NodeDef(op="FixedUnigramCandidateSampler", attr=vocabulary))
