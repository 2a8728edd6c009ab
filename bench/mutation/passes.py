"""The real passes that turn a seed program into something to break. A step is one run of a tool."""

import subprocess
import tempfile
from dataclasses import dataclass, replace

MLIR = "mlir-opt-22"
IREE = "iree-opt"
# With a local scope each affine map is printed where it is used, so an edit changes one op.
PRINTING = ("--mlir-disable-threading", "--mlir-print-local-scope")
OP = "!transform.any_op"


@dataclass(frozen=True)
class Step:
    name: str
    flags: tuple[str, ...] = ()
    schedule: str = ""
    tool: str = MLIR


def tool_for(text: str) -> str:
    return IREE if "iree_" in text else MLIR


def apply(step: Step, text: str) -> str:
    tool = IREE if step.tool == IREE else tool_for(text)
    with tempfile.NamedTemporaryFile("w", suffix=".mlir") as library:
        flags = list(step.flags)
        if step.schedule:
            library.write(
                "module attributes {transform.with_named_sequence} {\n"
                f"transform.named_sequence @__transform_main(%all: {OP} {{transform.readonly}}) {{\n"
                f"{step.schedule}\ntransform.yield\n}}\n}}\n"
            )
            library.flush()
            preload = f"--transform-preload-library=transform-library-paths={library.name}"
            flags = [preload, "--transform-interpreter", *flags]
        done = subprocess.run(
            [tool, *PRINTING, *flags],
            input=text,
            capture_output=True,
            text=True,
            timeout=120,
            check=False,
        )
    if done.returncode:
        raise RuntimeError(f"{tool} failed in the step '{step.name}':\n{done.stderr[:600]}")
    return done.stdout


def on(op: str, transform: str) -> str:
    """Applies `transform` to each %op of this name. "root" means those with that attribute."""
    which = "attributes {root}" if op == "root" else f'ops{{["{op}"]}}'
    return (
        f"%ops = transform.structured.match {which} in %all : ({OP}) -> {OP}\n"
        f"transform.foreach %ops : {OP} {{\n^bb0(%op: {OP}):\n{transform}\n}}"
    )


def structured(name: str, op: str, transform: str, results: int) -> Step:
    types = ", ".join([OP] * results)
    text = f"%r:{results} = transform.structured.{transform} : ({OP}) -> ({types})"
    return Step(name, ("--cse",), on(op, text))


def loops_of(sizes: tuple[int, ...]) -> int:
    return sum(size != 0 for size in sizes)


def tile(*sizes: int, op: str = "root") -> Step:
    transform = f"tile_using_for %op tile_sizes {list(sizes)}"
    return structured("tile", op, transform, 1 + loops_of(sizes))


def forall(*sizes: int, op: str = "root") -> Step:
    return structured("forall", op, f"tile_using_forall %op tile_sizes {list(sizes)}", 2)


def threads(*counts: int) -> Step:
    return structured("threads", "root", f"tile_using_forall %op num_threads {list(counts)}", 2)


def fuse(*sizes: int) -> Step:
    return structured("fuse", "root", f"fuse %op tile_sizes {list(sizes)}", 1 + loops_of(sizes))


def tile_reduction(*sizes: int) -> Step:
    transform = f"tile_reduction_using_for %op by tile_sizes = {list(sizes)}"
    step = structured("partial", "root", transform, 4)
    return replace(step, flags=("--linalg-generalize-named-ops", "--cse"))


def split_reduction(factor: int) -> Step:
    transform = f"split_reduction %op {{split_factor = {factor}, insert_split_dimension = 0}}"
    return structured("split", "root", transform, 4)


def pad(values: str, *multiples: int) -> Step:
    dims = list(range(len(multiples)))
    transform = (
        f"pad %op pad_to_multiple_of {list(multiples)} "
        f'{{padding_values = [{values}], padding_dimensions = {dims}, copy_back_op = "none"}}'
    )
    return structured("pad", "root", transform, 3)


def vectorize(*sizes: int, op: str = "root") -> Step:
    given = f"vector_sizes {list(sizes)}" if sizes else ""
    transform = f"transform.structured.vectorize %op {given} {{vectorize_nd_extract}} : {OP}"
    return Step("vectorize", ("--cse",), on(op, transform))


def unroll(factor: int) -> Step:
    transform = f"transform.loop.unroll %op {{factor = {factor}}} : {OP}"
    return Step("unroll", ("--cse",), on("scf.for", transform))


def patterns(name: str, *names: str) -> Step:
    body = "\n".join(f"transform.apply_patterns.{each}" for each in names)
    transform = f"transform.apply_patterns to %op {{\n{body}\n}} : {OP}"
    return Step(name, ("--cse",), on("func.func", transform))


def flags(name: str, *options: str) -> Step:
    return Step(name, (*options, "--cse"))


def iree(name: str, passes: str) -> Step:
    return Step(name, (f"--pass-pipeline=builtin.module(func.func({passes},cse))",), tool=IREE)


BOUNDARIES = "--one-shot-bufferize=bufferize-function-boundaries"

CANONICALIZE = flags("canonicalize", "--canonicalize")
PEEL = flags("peel", "--scf-for-loop-peeling", "--canonicalize")
BUFFERIZE = flags(
    "bufferize", f"{BOUNDARIES} function-boundary-type-conversion=identity-layout-map"
)
BUFFERIZE_STRIDED = flags("strided", BOUNDARIES)
LOOPS = flags("loops", "--convert-linalg-to-loops")
ARITH = flags("arith", "--lower-affine", "--canonicalize")
EXPAND = flags("expand", "--arith-expand")
RANGES = flags("ranges", "--int-range-optimizations", "--arith-unsigned-when-equivalent")
METADATA = flags("metadata", "--expand-strided-metadata", "--canonicalize")
FOLD_VIEWS = flags("foldviews", "--fold-memref-alias-ops", "--canonicalize")
HOIST = flags("hoist", "--loop-invariant-code-motion", "--loop-invariant-subset-hoisting")
INLINE = flags("inline", "--inline")
GENERALIZE = flags("generalize", "--linalg-generalize-named-ops")
FUSE_ELEMENTWISE = flags("elementwise", "--linalg-fuse-elementwise-ops")
UNIT_DIMS = flags("unitdims", "--linalg-fold-unit-extent-dims", "--canonicalize")
UNMASK = flags("unmask", "--lower-vector-mask", "--canonicalize")
TO_SCF = flags("toscf", "--lower-vector-mask", "--convert-vector-to-scf=lower-tensors")
TO_SCF_UNROLLED = flags(
    "unrolled",
    "--lower-vector-mask",
    "--convert-vector-to-scf=lower-tensors full-unroll",
    "--canonicalize",
)
DECOMPOSE_PAD = patterns("decompose", "linalg.decompose_pad")
LOWER_TRANSFERS = patterns(
    "loads",
    "vector.lower_masked_transfers",
    "vector.transfer_permutation_patterns",
    "vector.lower_transfer max_transfer_rank = 1",
)
SPLIT_TRANSFERS = patterns(
    "fastpath", 'vector.split_transfer_full_partial split_transfer_strategy = "linalg-copy"'
)
LOWER_MASKS = patterns("masks", "vector.lower_create_mask", "vector.materialize_masks")
LOWER_GATHER = patterns("gather", "vector.lower_gather")
CONTRACT = patterns(
    "contract", "vector.transfer_permutation_patterns", "vector.reduction_to_contract"
)
OUTER_PRODUCTS = patterns("outer", 'vector.lower_contraction lowering_strategy = "outerproduct"')
LOWER_REDUCTIONS = patterns(
    "reductions", 'vector.lower_multi_reduction lowering_strategy = "innerreduction"'
)
VECTOR_UNIT_DIMS = patterns(
    "vectorunit", "vector.cast_away_vector_leading_one_dim", "vector.rank_reducing_subview_patterns"
)
IMG2COL = structured("img2col", "root", "convert_conv2d_to_img2col %op", 2)
DECOMPOSE_CONV = structured("decompose", "root", "decompose %op", 1)
IREE_IM2COL = iree("im2col", "iree-linalg-ext-convert-conv-to-im2col-op")
IREE_DECOMPOSE = iree("decompose", "iree-linalg-ext-decompose-im2col{unroll=false}")
IREE_VECTORIZE = iree(
    "ireevectorize",
    "iree-codegen-generic-vectorization{enable-vector-masking=true "
    "use-configured-vector-sizes=false}",
)
IREE_CANONICALIZE = iree("canonicalize", "canonicalize")
