"""Choosing a device, on a machine that is told it has a GPU."""

import ctypes

import ctranslate2
import pytest

from pronoun_mt import SetupError, Translator
from pronoun_mt.devices import choose_ctranslate_gpu


@pytest.fixture
def libraries(monkeypatch):
    present = set()

    def load(name, **options):
        if name not in present:
            raise OSError(name)

    monkeypatch.setattr(ctranslate2, "get_cuda_device_count", lambda: 2)
    monkeypatch.setattr(ctypes, "CDLL", load)
    return present


def test_a_driver_without_cublas_gives_the_cpu_and_one_line(libraries, caplog):
    assert Translator.load(recover=False).translate(["你好"])[0].isascii()
    (message,) = caplog.messages
    assert message.startswith("translating on the CPU: CTranslate2 needs CUDA 12's cuBLAS")
    with pytest.raises(SetupError, match="can't use device cuda: CTranslate2 needs"):
        choose_ctranslate_gpu("cuda")


def test_with_cublas_the_gpu_is_used(libraries):
    libraries.update(["libcublas.so.12", "cublas64_12.dll"])
    assert list(map(choose_ctranslate_gpu, ["auto", "cuda:1", "cpu"])) == [0, 1, None]
