import pytest
from user_files import Folder


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    return Folder(tmp_path_factory.mktemp("files"))
