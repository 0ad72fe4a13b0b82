"""Has TensorFlow write small checkpoints."""

import tensorflow as tf

from .exports import sample
from .loaders import v1, v1_session

V1, V2 = v1.train.SaverDef.V1, v1.train.SaverDef.V2
NUMBERS = ["bool", "uint8", "int8", "int16", "int32", "int64"]
NUMBERS += ["float16", "float32", "float64", "complex64", "complex128"]


def save_checkpoint(prefix, build, **options):
    """Returns the values of the outputs that `build` returns, by their names."""
    with v1_session() as running:
        outputs = {y.op.name: y for y in build()}
        running.run(v1.global_variables_initializer())
        v1.train.Saver(**options).save(running, str(prefix))
        return running.run(outputs)


def simple(scale=1):
    return [tf.identity(v1.Variable(sample(2, 3) * scale, name="v"), "y")]
