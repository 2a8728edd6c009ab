"""What every row of the benchmark is given."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from library import Library
from shapes import Conv


@dataclass
class Settings:
    library: Library
    build: Path  # The build tree.
    threads: int
    scratch: Path  # A folder that is removed afterwards.
    seconds: float  # For the race of one case.
    random: np.random.Generator
    drawn: list[Conv]  # From --lines; or empty.
    only: str  # From --cases.

    @property
    def program(self) -> Path:
        return self.build / "bin/padcheck"

    @property
    def examples(self) -> Path:
        return Path(__file__).parents[2] / "examples"

    def wants(self, case: str) -> bool:
        return self.only in case
