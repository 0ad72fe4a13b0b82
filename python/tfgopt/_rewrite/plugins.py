"""Loads a user's file of passes."""

import importlib.util
import os
import sys
import traceback
from importlib.machinery import SourceFileLoader
from types import ModuleType

from tfgopt._errors import InputError


def format_user_traceback(error: BaseException) -> str:
    """The traceback from the first frame that is neither tfgopt's nor the import system's."""
    ours = (os.path.dirname(os.path.dirname(__file__)) + os.sep, "<frozen ")
    frame = error.__traceback__
    while frame and frame.tb_frame.f_code.co_filename.startswith(ours):
        frame = frame.tb_next
    return "".join(traceback.format_exception(type(error), error, frame)).rstrip()


def load_plugin(path: str | os.PathLike[str]) -> ModuleType:
    """Runs a Python file, so that it registers its passes. It can import the files beside it."""
    path = os.fspath(path)
    if not os.path.isfile(path):
        raise InputError(f"{path}: there is no such plugin file")
    # The prefix keeps a plugin called json.py from replacing that module.
    name = f"tfgopt_plugin_{os.path.splitext(os.path.basename(path))[0]}"
    loader = SourceFileLoader(name, os.path.abspath(path))
    spec = importlib.util.spec_from_file_location(name, loader.path, loader=loader)
    assert spec
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    sys.path.append(os.path.dirname(loader.path))
    try:
        loader.exec_module(module)
    except Exception as error:
        details = format_user_traceback(error)
        raise InputError(f"{path}: the plugin failed to load\n{details}") from error
    return module
