"""The `tfg` dialect: nodes, a builder for them, and a class for each op that TableGen defines."""

from tfgopt.dialects._builder import Ops as Ops
from tfgopt.dialects._builder import node as node
from tfgopt.dialects._builder import op as op
from tfgopt.dialects._driver import rewrite as rewrite
from tfgopt.dialects._nodes import Node as Node
from tfgopt.dialects._nodes import Value as Value
from tfgopt.dialects._nodes import erase as erase
from tfgopt.dialects._nodes import find as find
from tfgopt.dialects._nodes import nodes as nodes
from tfgopt.dialects._structure import FuncOp as FuncOp
from tfgopt.dialects._structure import GraphOp as GraphOp
from tfgopt.dialects._structure import ReturnOp as ReturnOp
from tfgopt.dialects._tfg_ops_gen import *  # type: ignore[assignment]  # noqa: F403
