import importlib
import os
from pathlib import Path
from typing import Any

import pytest


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


def library(name: str) -> Any:
    """Skips the test without it, unless PADCHECK_REQUIRE_LIBRARIES names it."""
    if name in os.environ.get("PADCHECK_REQUIRE_LIBRARIES", "").split(","):
        return importlib.import_module(name)
    return pytest.importorskip(name)


@pytest.fixture
def torch() -> Any:
    return library("torch")


@pytest.fixture
def jax() -> Any:
    return library("jax")
