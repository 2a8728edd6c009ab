"""The ground truth: a slow search for an input on which a mutant and its seed program differ."""

import re
from dataclasses import dataclass

import numpy as np
from inputs import Inputs, search_inputs, stored
from interpreter import Function, Library, Refused, Undefined
from library import Array
from seed import Seed, signature

# An input is used if the unbroken program finishes it within the first; a mutant gets the second.
STEPS, MUTANT_STEPS = 3_000_000, 12_000_000


def with_views(text: str) -> str:
    """Adds @search, which calls @main with each memref of a dynamic layout in a larger buffer."""
    arguments, results = signature(text)
    parameters, passed, setup, finish = [], [], [], []
    for a in arguments:
        if "?" not in a.layout:
            parameters.append(f"%{a.name}: {a.type}")
            passed.append(f"%{a.name}")
            continue
        name, dims = f"%{a.name}", range(len(a.dims))
        dense = a.type.replace(f", {a.layout}", "")
        buffer = f"memref<{'?x' * len(dims)}{a.element}>"
        steps = ["%step" if "?" in s else "1" for s in re.split(r"[\[\]]", a.layout)[1].split(",")]
        view = f"memref<{'?x' * len(dims)}{a.element}, {a.layout}>"
        for d in dims:
            setup += [
                f"{name}_c{d} = arith.constant {d} : index",
                f"{name}_n{d} = memref.dim {name}, {name}_c{d} : {dense}",
                f"{name}_m{d} = arith.muli {name}_n{d}, %step : index",
                f"{name}_e{d} = arith.addi {name}_m{d}, %offset : index",
            ]
        extents, sizes = (", ".join(f"{name}_{part}{d}" for d in dims) for part in "en")
        slices = f"[{', '.join('%offset' for _ in dims)}] [{sizes}] [{', '.join(steps)}]"
        setup += [
            f"{name}_b = memref.alloc({extents}) : {buffer}",
            f"{name}_s = memref.subview {name}_b{slices} : {buffer} to {view}",
            f"{name}_v = memref.cast {name}_s : {view} to {a.type}",
            f"memref.copy {name}, {name}_v : {dense} to {a.type}",
        ]
        finish.append(f"memref.copy {name}_v, {name} : {a.type} to {dense}")
        parameters.append(f"{name}: {dense}")
        passed.append(f"{name}_v")
    count = len(re.findall(r"(?:tensor|memref|vector)<", results))
    call = f"func.call @main({', '.join(passed)}) : ({', '.join(a.type for a in arguments)})"
    returned = ", ".join(f"%r#{i}" for i in range(count))
    function = [
        f"func.func @search({', '.join(parameters)}, %offset: index, %step: index)",
        f"-> {results or '()'} {{",
        *setup,
        f"%r:{count} = {call} -> {results}" if count else f"{call} -> ()",
        *finish,
        f"return {returned} : {results.strip('()')}" if count else "return",
    ]
    return text.rstrip().removesuffix("}") + "\n".join(function) + "\n}\n}\n"


def same(a: Array, b: Array, any_zero: bool) -> bool:
    if a.shape != b.shape:
        return False
    if a.dtype.kind != "f":
        return bool(np.array_equal(a, b))
    signs = any_zero or bool(np.all((np.signbit(a) == np.signbit(b)) | np.isnan(a)))
    return signs and bool(np.array_equal(a, b, equal_nan=True))


@dataclass(frozen=True)
class Truth:
    verdict: str  # "differs", "same" or "unreadable".
    detail: str = ""


class Search:
    """Holds the inputs on which a pass's output agrees with its seed, and their results."""

    def __init__(
        self, library: Library, seed: Seed, dynamic: bool, source: str, output: str, key: int
    ) -> None:
        self.library, self.any_zero = library, bool(seed.summed)
        self.reference, unbroken = self.load(source), self.load(output)
        candidates = search_inputs(seed, dynamic, output, np.random.default_rng(key))
        self.known: list[tuple[Inputs, list[Array]]] = []
        self.unbroken_truth = Truth("same")
        library.limit(STEPS)
        for inputs in candidates:
            try:
                expected = self.run(self.reference, inputs)
            except (Undefined, Refused):
                continue
            try:
                how = self.difference(unbroken, inputs, expected)
            except Refused:
                continue
            if not how:
                self.known.append((inputs, expected))
            elif self.unbroken_truth.verdict == "same":
                self.unbroken_truth = Truth("differs", how)
        library.limit(MUTANT_STEPS)

    def load(self, text: str) -> Function:
        return Function(self.library, with_views(text), "search")

    def run(self, function: Function, inputs: Inputs) -> list[Array]:
        layout = [stored("index", np.array(n)) for n in (inputs.offset, inputs.step)]
        return function.run(inputs.values + layout, self.reference.output_count)

    def difference(self, function: Function, inputs: Inputs, expected: list[Array]) -> str:
        try:
            actual = self.run(function, inputs)
        except Undefined:
            return f"undefined on {inputs.description}"
        agree = all(same(a, b, self.any_zero) for a, b in zip(expected, actual, strict=True))
        return "" if agree else f"wrong on {inputs.description}"

    def truth(self, mutant: str) -> Truth:
        try:
            function = self.load(mutant)
        except Refused as refusal:
            return Truth("unreadable", str(refusal).split("\n")[0])
        finished = 0
        for tried, (inputs, expected) in enumerate(self.known):
            try:
                if how := self.difference(function, inputs, expected):
                    return Truth("differs", how)
                finished += 1
            except Refused as refusal:
                if tried - finished >= 3:
                    return Truth("unreadable", str(refusal))
        return Truth("same", f"on {finished} inputs")
