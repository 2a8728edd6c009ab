"""A seed program, with what a search must know to give it valid inputs."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from passes import Step

Sizes = dict[str, int]
SIZE_NAME = re.compile(r"(?<![%A-Z])[A-Z]+")


@dataclass(frozen=True)
class Seed:
    name: str
    # MLIR in which a word in capitals stands for a size, as in tensor<MxKxf32>.
    text: str
    # The independent sizes, as the static form has them.
    sizes: Sizes
    # Pipelines for the static form, and for the form in which the `unknown` sizes are `?`.
    static: Sequence[Sequence[Step]] = ()
    dynamic: Sequence[Sequence[Step]] = ()
    unknown: str = ""
    derived: Callable[[Sizes], Sizes] = lambda sizes: {}
    # The lowest and highest valid value of each integer argument that is not plain data.
    ranges: Callable[[Sizes], Mapping[str, tuple[int, int]]] = lambda sizes: {}
    # The arguments that feed a floating-point sum, which a pass may reorder.
    summed: Sequence[str] = ()

    def all_sizes(self, sizes: Sizes) -> Sizes:
        return sizes | self.derived(sizes)

    def program(self, dynamic: bool) -> str:
        sizes = self.all_sizes(self.sizes)
        unknown = self.unknown.split() if dynamic else []

        def size(match: re.Match[str]) -> str:
            return "?" if match[0] in unknown else str(sizes.get(match[0], match[0]))

        def empty(match: re.Match[str]) -> str:
            kept = [name for name in re.findall(r"%(\w+)", match[1]) if name in unknown]
            return f"tensor.empty({', '.join('%' + name for name in kept)})"

        return SIZE_NAME.sub(size, re.sub(r"tensor\.empty\((%[A-Z].*?)\)", empty, self.text))


@dataclass(frozen=True)
class Argument:
    name: str
    container: str  # "tensor", "memref", "vector", or "" for a scalar.
    dims: tuple[str, ...]
    element: str
    layout: str
    type: str


def signature(text: str) -> tuple[list[Argument], str]:
    """The arguments of @main, and the text of its result types."""
    header = re.search(r"func\.func @main\((.*?)\)\s*(?:->\s*(.*?))?\s*\{\n", text, re.DOTALL)
    if not header:
        raise ValueError("the program has no @main")
    arguments = []
    for name, type_ in re.findall(r"%(\w+): (.*?)(?=,\s*%|$)", header[1], re.DOTALL):
        shaped = re.fullmatch(r"(\w+)<((?:[A-Z\d?]+x)*)(\w+)(?:, (.*))?>", type_)
        if shaped:
            dims = tuple(shaped[2].split("x")[:-1])
            arguments.append(Argument(name, shaped[1], dims, shaped[3], shaped[4] or "", type_))
        else:
            arguments.append(Argument(name, "", (), type_, "", type_))
    return arguments, header[2] or ""
