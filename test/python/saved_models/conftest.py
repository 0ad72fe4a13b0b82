import shutil

import pytest

from .exports import export


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    path = tmp_path_factory.mktemp("original") / "in"
    return path, export("module", "lookup", path)


@pytest.fixture
def model(original, tmp_path):
    return shutil.copytree(original[0], tmp_path / "in")
