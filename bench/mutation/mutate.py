"""Breaks a program in one place, by editing the text that mlir-opt printed."""

import random
import re
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import passes

VALUE = re.compile(r"%[\w-]+(?:#\d+)?")
NUMBER = re.compile(r"(?<![\w%#.])\d+(?![\w.])")
DEFINITION = re.compile(r"\s*(%[\w-]+) = ([\w.]+)")
TYPE = re.compile(r"(?:tensor|memref|vector)<(?:[^<>]|<[^<>]*>)*>")
MAP_RESULTS = re.compile(r"affine_map<[^>]*-> \(([^>]*)\)>")
INDEX_OPS = ("affine.apply", "affine.min", "affine.max", "tensor.dim", "memref.dim")

# What a line may become, given all the lines and its own number.
Mutation = Callable[[list[str], int], Iterator[str]]


@dataclass(frozen=True)
class Edit:
    kind: str
    line: int
    text: str

    def applied_to(self, lines: list[str]) -> str:
        edited = [*lines[: self.line], self.text, *lines[self.line + 1 :]]
        if alias := re.fullmatch(r"\s*// (%\S+) is (%\S+)", self.text):
            # A dropped op: its uses, up to the end of its block, get its operand.
            use = re.compile(re.escape(alias[1]) + r"(?![\w-])")
            for at in range(self.line + 1, len(lines)):
                if depth(lines[at]) < depth(self.text):
                    break
                edited[at] = use.sub(alias[2], lines[at])
        return "\n".join(edited) + "\n"


def depth(line: str) -> int:
    return len(line) - len(line.lstrip())


def splice(line: str, span: tuple[int, int], text: str) -> str:
    return line[: span[0]] + text + line[span[1] :]


def before(line: str, *ops: str) -> str:
    return "".join(f"{' ' * depth(line)}{op}\n" for op in ops)


def uses(line: str) -> list[re.Match[str]]:
    if "func.func" in line or line.lstrip().startswith("^"):
        return []
    found = VALUE.finditer(line)
    return [
        use for use in found if not re.match(r"(:\d+)?(, %[\w-]+)*\)? (=|in) |:", line[use.end() :])
    ]


def numbers(line: str, start: int, end: int) -> Iterator[str]:
    for number in NUMBER.finditer(line, start, end):
        value = int(number[0])
        for other in sorted({value + 1, abs(value - 1), value * 2} - {value}):
            yield splice(line, number.span(), str(other))


def exchanges(*groups: str) -> Mutation:
    """Puts one word of a group in the place of another."""

    def mutation(lines: list[str], at: int) -> Iterator[str]:
        for group in groups:
            for word in group.split():
                for found in re.finditer(rf"\b{re.escape(word)}\b", lines[at]):
                    others = (other for other in group.split() if other != word)
                    yield from (splice(lines[at], found.span(), other) for other in others)

    return mutation


def constant(lines: list[str], at: int) -> Iterator[str]:
    line = lines[at]
    found = re.search(r"arith\.constant (?:dense<)?(-?[\d.]+(?:e[+-]\d+)?|0x\w+)>? :", line)
    if not found:
        yield from exchanges("true false")(lines, at) if "arith.constant" in line else ()
    elif found[1].startswith("0x"):
        sign = "-" if found[1][2] in "Ff" else ""
        yield from (splice(line, found.span(1), v) for v in ("0.0", f"{sign}65504.0"))
    elif "." in found[1]:
        value = float(found[1])
        yield from (splice(line, found.span(1), f"{v:e}") for v in (-value, value + 1))
    else:
        yield from (splice(line, found.span(1), str(int(found[1]) + d)) for d in (-1, 1))


def operand_swap(lines: list[str], at: int) -> Iterator[str]:
    found = uses(lines[at])
    for first, second in pairwise(found):
        if first[0] != second[0]:
            yield splice(splice(lines[at], second.span(), first[0]), first.span(), second[0])


def wrong_operand(lines: list[str], at: int) -> Iterator[str]:
    """Uses a neighbour: another value of the same op's kind, such as another dim or loop index."""
    origins = {}
    for line in lines[:at]:
        if defined := DEFINITION.match(line):
            origins[defined[1]] = defined[2].split(".")[0]
        origins |= {name: "argument" for name in re.findall(r"%(?:arg\d+|in\w*|out\w*)", line)}
    for use in uses(lines[at]):
        alike = [n for n, op in origins.items() if op == origins.get(use[0]) and n != use[0]]
        yield from (splice(lines[at], use.span(), name) for name in alike[-3:])


def off_by_one(line: str, use: re.Match[str], amount: int) -> str:
    moved = f"%moved = affine.apply affine_map<(d0) -> (d0 + {amount})>({use[0]})"
    return before(line, moved) + splice(line, use.span(), "%moved")


def index_use(lines: list[str], at: int) -> Iterator[str]:
    line = lines[at]
    if re.search(r"transfer_|load|store|extract|insert|subview|_cast|_mask|pad |im2col|cmpi", line):
        yield from (off_by_one(line, use, amount) for use in uses(line) for amount in (-1, 1))


def loop_bound(lines: list[str], at: int) -> Iterator[str]:
    line = lines[at]
    if loop := re.search(r"scf\.for(all)? .*?(?= iter_args| shared_outs| \{)", line):
        bounds = [use for use in uses(line) if loop.start() < use.start() < loop.end()]
        yield from (off_by_one(line, use, amount) for use in bounds for amount in (-1, 1))
        yield from numbers(line, *loop.span())


def affine_term(lines: list[str], at: int) -> Iterator[str]:
    line = lines[at]
    for results in MAP_RESULTS.finditer(line):
        start, end = results.span(1)
        yield from numbers(line, start, end)
        for pattern, text in (
            (r" \+ ", " - "),
            (r" - ", " + "),
            (r" [+-] \w+( \* \d+)?", ""),
            (r" \* \d+", ""),
            ("floordiv", "ceildiv"),
            ("ceildiv", "floordiv"),
            (r"(\w+), (\w+)", r"\2, \1"),
        ):
            for term in re.compile(pattern).finditer(line, start, end):
                yield splice(line, term.span(), term.expand(text))


def dropped_clamp(lines: list[str], at: int) -> Iterator[str]:
    line = lines[at]
    if re.search(r"affine\.(min|max)", line) and (results := MAP_RESULTS.search(line)):
        terms = results[1].split(", ")
        for left_out in range(len(terms)):
            yield splice(line, results.span(1), ", ".join(terms[:left_out] + terms[left_out + 1 :]))


def stride_or_offset(lines: list[str], at: int) -> Iterator[str]:
    line = lines[at]
    if "affine" in line or "arith.constant" in line:
        return
    # MLIR does not check a static output_shape against the type, which says the same.
    types = [found.span() for found in re.finditer(rf"{TYPE.pattern}|output_shape \S+.*?\]", line)]
    for group in re.finditer(r"\[[^\[\]]*\]|dense<\d+>|linalg\.index \d+", line):
        if not any(start <= group.start() < end for start, end in types):
            yield from numbers(line, *group.span())
    # A dynamic stride or offset, taken to be that of a dense buffer.
    for use in uses(line):
        if dense := re.match(r"%(strides|offset)", use[0]):
            assumed = f"%dense = arith.constant {int(dense[1] == 'strides')} : index"
            yield before(line, assumed) + splice(line, use.span(), "%dense")


def in_bounds(lines: list[str], at: int) -> Iterator[str]:
    line = lines[at]
    transfer = re.search(r"vector\.transfer_.*?( : .*?vector<((\d+x)+))", line)
    if transfer and "in_bounds" in line:
        yield from exchanges("true false")(lines, at)
    elif transfer:
        rank = transfer[2].count("x")
        for dim in range(rank):
            flags = f"in_bounds = [{', '.join(str(d == dim).lower() for d in range(rank))}]"
            if "{permutation_map" in line:
                yield line.replace("{permutation_map", f"{{{flags}, permutation_map")
            else:
                yield splice(line, (transfer.start(1),) * 2, f" {{{flags}}}")


def dropped_mask(lines: list[str], at: int) -> Iterator[str]:
    line = lines[at]
    if masked := re.search(r"vector\.mask %\S+ \{ (.*) \} : .*", line):
        yield splice(line, masked.span(), masked[1])
    elif masked := re.search(r"transfer_(?:read .*?\], %[\w-]+|write .*?\])(, %[\w-]+)", line):
        yield splice(line, masked.span(1), "")
    elif "vector.create_mask" in line:
        for use in uses(line):
            everything = "%all = arith.constant 4096 : index"
            yield before(line, everything) + splice(line, use.span(), "%all")
    elif "scf.if" in line:
        yield before(line, "%all = arith.constant true") + splice(
            line, uses(line)[0].span(), "%all"
        )


def dropped_op(lines: list[str], at: int) -> Iterator[str]:
    line = lines[at]
    if line.endswith("{"):
        return
    if defined := DEFINITION.match(line):
        yield from (f"{' ' * depth(line)}// {defined[1]} is {use[0]}" for use in uses(line))
    elif re.match(r"\s*(memref|vector|linalg|tensor)\.(?!yield)", line):
        yield ""


def narrowed(lines: list[str], at: int) -> Iterator[str]:
    """Passes a result through a narrower type."""
    line = lines[at]
    defined = DEFINITION.match(line)
    last = re.search(r"(vector<(?:\d+x)*|[ <x])(f64|f32|f16|i64|i32|i16|index)>?$", line)
    if not defined or defined[2] == "arith.constant":
        return
    if defined[2] in INDEX_OPS:
        wide, element = "index", "index"
    elif last:
        element = last[2]
        wide = f"{last[1]}{element}>" if last[1].startswith("vector") else element
    else:
        return
    down, up, choices = {
        "f64": ("truncf", "extf", ["f32"]),
        "f32": ("truncf", "extf", ["bf16", "f16"]),
        "f16": ("truncf", "extf", ["f8E5M2"]),
        "i64": ("trunci", "extsi", ["i32"]),
        "i32": ("trunci", "extsi", ["i16"]),
        "i16": ("trunci", "extsi", ["i8"]),
        "index": ("index_cast", "index_cast", ["i8", "i16", "i32"]),
    }[element]
    for choice in choices:
        narrow = wide.replace(element, choice)
        casts = before(
            line,
            f"%narrow = arith.{down} %wide : {wide} to {narrow}",
            f"{defined[1]} = arith.{up} %narrow : {narrow} to {wide}",
        )
        yield splice(line, defined.span(1), "%wide") + "\n" + casts.rstrip()


KINDS: dict[str, Mutation] = {
    "constant": constant,
    "operand swap": operand_swap,
    "wrong operand": wrong_operand,
    "index off by one": index_use,
    "loop bound": loop_bound,
    "affine term": affine_term,
    "dropped clamp": dropped_clamp,
    "stride or offset": stride_or_offset,
    "in_bounds": in_bounds,
    "dropped mask": dropped_mask,
    "dropped op": dropped_op,
    "narrowed type": narrowed,
    "predicate": exchanges(
        "slt sle", "sgt sge", "ult ule", "ugt uge", "eq ne sle", "olt ole ult", "ogt oge ugt"
    ),
    "min for max": exchanges(
        "affine.min affine.max",
        "minsi maxsi",
        "minui maxui",
        "minimumf maximumf",
        "maximumf maxnumf",
        "minimumf minnumf",
    ),
    "signedness": exchanges(
        *("extsi extui", "sitofp uitofp", "index_cast index_castui", "shrsi shrui"),
        *("divsi divui", "remsi remui", "floordivsi divsi", "minsi minui", "maxsi maxui"),
        *("slt ult", "sle ule", "sgt ugt", "sge uge"),
    ),
    "operator": exchanges(
        "addf subf", "mulf addf", "addi subi", "muli addi", "andi ori", "add mul"
    ),
}


def verified(texts: list[str], tool: str) -> list[bool]:
    """Which of the modules the tool accepts. Each is named, so that it can be found again."""
    named = [text.replace("module {", f"module @m{i} {{", 1) for i, text in enumerate(texts)]
    done = subprocess.run(
        [tool, "--mlir-disable-threading", "--split-input-file"],
        input="// -----\n".join(named),
        capture_output=True,
        text=True,
        check=False,
    )
    if done.returncode in (0, 1):
        accepted = set(re.findall(r"module @m(\d+) ", done.stdout))
        return [str(i) in accepted for i in range(len(texts))]
    # The tool crashed on one of them.
    half = len(texts) // 2
    return verified(texts[:half], tool) + verified(texts[half:], tool) if half else [False]


def mutants(text: str, count: int, rng: random.Random) -> list[tuple[Edit, str]]:
    """Up to `count` different mutants that verify, spread evenly over the kinds that apply."""
    lines = text.rstrip().split("\n")
    candidates: dict[str, Edit] = {}
    for kind, mutation in KINDS.items():
        edits = [Edit(kind, at, new) for at in range(len(lines)) for new in mutation(lines, at)]
        for edit in rng.sample(edits, min(len(edits), 10)):
            if edit.text != lines[edit.line]:
                candidates.setdefault(edit.applied_to(lines), edit)
    by_kind: dict[str, list[tuple[Edit, str]]] = {}
    accepted = verified(list(candidates), passes.tool_for(text))
    for (mutant, edit), good in zip(candidates.items(), accepted):
        if good:
            by_kind.setdefault(edit.kind, []).append((edit, mutant))
    turns = [(turn, rng.random(), m) for kind in by_kind.values() for turn, m in enumerate(kind)]
    return [mutant for _, _, mutant in sorted(turns, key=lambda t: t[:2])[:count]]
