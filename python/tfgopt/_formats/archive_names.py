"""Makes messages name an archive in place of the temporary directory that it was extracted to."""

from collections.abc import Iterator
from contextlib import contextmanager

from tfgopt._errors import Error

#: By temporary directory, the path of each archive that is extracted now.
ARCHIVE_PATHS: dict[str, str] = {}


def restore_archive_names(text: str) -> str:
    for directory, archive_path in ARCHIVE_PATHS.copy().items():
        text = text.replace(directory, archive_path)
    return text


@contextmanager
def name_archives_in_errors() -> Iterator[None]:
    try:
        yield
    except Error as error:
        error.args = (restore_archive_names(str(error)),)
        raise
