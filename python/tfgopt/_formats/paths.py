"""What reading and writing both know of paths."""

import os
import stat

from tfgopt import _core
from tfgopt._errors import ExportError, InputError
from tfgopt._graph import translate_errors

# In the order in which TensorFlow looks for them.
SAVED_MODEL_FILES = ("saved_model.pb", "saved_model.pbtxt")
ASSET_DIRECTORIES = ("assets", "assets.extra")
# The last bytes of a checkpoint's index, and of a V1 checkpoint.
TABLE_MAGIC_NUMBER = (0xDB4775248B80FB57).to_bytes(8, "little")


def get_mode(path: str) -> int:
    """Returns the `st_mode` of an input, or 0 if it is absent. Any other failure is an error."""
    try:
        return os.stat(path).st_mode
    except FileNotFoundError, NotADirectoryError:
        if os.path.islink(path):
            raise InputError(f"{path}: is a broken link to {os.readlink(path)}") from None
        return 0
    except ValueError:  # A NUL byte, which no file name has.
        return 0
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def list_entries(directory: str) -> list[str]:
    """Returns the sorted names in an input directory, or none if it is absent."""
    try:
        return sorted(os.listdir(directory)) if stat.S_ISDIR(get_mode(directory)) else []
    except OSError as error:
        raise InputError(f"{directory}: {error.strerror}") from None


def is_inside(path: str, directory: str) -> bool:
    """Whether `path` is `directory` or lies in it, once links are followed."""
    directory = os.path.realpath(directory)
    return os.path.commonpath([os.path.realpath(path), directory]) == directory


def is_stream(path: str) -> bool:
    """Whether `path` is a pipe or a device."""
    return os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path)


def is_directory(path: str) -> bool:
    """Whether `path` is a directory, or is written as one."""
    return os.path.isdir(path) or path.endswith(os.sep)


def check_no_overlap(path: str, input_path: str) -> None:
    """Raises `ExportError` if `path` is `input_path` or is inside it."""
    with translate_errors(ExportError):
        _core.check_output_path(path, input_path)


def check_file_path(path: str, input_path: str) -> None:
    """Raises `ExportError` unless a file may be written at `path`."""
    if path in ("", "-"):
        raise ExportError("the output must be a file, such as model.pb")
    check_no_overlap(path, input_path)
    if is_directory(path):
        raise ExportError(f"{path}: is a directory; name a file, such as model.pb")
