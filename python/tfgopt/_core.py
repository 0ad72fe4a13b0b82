"""Loads the extension's `_core` entry point in place of this module.

A normal import would first run `_mlir_libs/__init__.py`, which loads all of `tfgopt.ir`.
"""

import os
import sys
from importlib.machinery import EXTENSION_SUFFIXES, ExtensionFileLoader, ModuleSpec

_path = os.path.join(os.path.dirname(__file__), "_mlir_libs", f"_mlir{EXTENSION_SUFFIXES[0]}")
_loader = ExtensionFileLoader(__name__, _path)
_module = _loader.create_module(ModuleSpec(__name__, _loader, origin=_path))
_loader.exec_module(_module)
sys.modules[__name__] = _module
