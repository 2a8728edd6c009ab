"""The row on threads: a tiled matrix product, with race detection, against Oclgrind."""

import re
from pathlib import Path

import numpy as np
from library import BenchError
from settings import Settings
from table import Case, Row, compared
from timing import PADCHECK, least_time, run_command

SIZE = 128
# The same kernel as the example.
KERNEL = f"""
kernel void product(global const float *a, global const float *b, global float *c) {{
  local float a_tile[16][16], b_tile[16][16];
  int x = get_local_id(0), y = get_local_id(1), column = get_global_id(0), row = get_global_id(1);
  float sum = 0;
  for (int tile = 0; tile < {SIZE} / 16; tile++) {{
    a_tile[y][x] = a[row * {SIZE} + tile * 16 + x];
    b_tile[y][x] = b[(tile * 16 + y) * {SIZE} + column];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 16; k++)
      sum += a_tile[y][k] * b_tile[k][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }}
  c[row * {SIZE} + column] = sum;
}}
"""


def matmul(settings: Settings) -> list[Row]:
    """Both run as commands on one core, from files to their results."""
    name = f"{SIZE}x{SIZE}x{SIZE} f32, tiles of 16"
    if not settings.wants(name):
        return []
    a, b = settings.random.integers(-3, 4, (2, SIZE, SIZE)).astype(np.float32)
    scratch = settings.scratch
    np.save(scratch / "a.npy", a)
    np.save(scratch / "b.npy", b)
    (scratch / "product.cl").write_text(KERNEL)
    (scratch / "product.sim").write_text(
        f"{scratch / 'product.cl'}\nproduct\n{SIZE} {SIZE} 1\n16 16 1\n"
        + "".join(f"<size={x.nbytes} float>\n{' '.join(map(str, x.flat))}\n" for x in (a, b))
        + f"<size={a.nbytes} float fill=0 dump>\n"
    )
    ours: tuple[str | Path, ...] = (
        *(
            "env",
            "OMP_NUM_THREADS=1",
            settings.program,
            "run",
            settings.examples / "tiled_matmul.mlir",
        ),
        *(f"--input=@{scratch}/{operand}.npy" for operand in "aba"),
        *(f"--output=@{scratch}/out{i}.npy" for i in range(3)),
    )
    theirs = ("oclgrind-kernel", "--data-races", "--num-threads", "1", scratch / "product.sim")
    printed: list[str] = []
    contenders = {
        PADCHECK: lambda: run_command(ours),
        "Oclgrind": lambda: printed.append(run_command(theirs)),
    }
    # Oclgrind takes seconds, so they do not take turns.
    seconds = {who: least_time(call, settings.seconds) for who, call in contenders.items()}
    dumped = np.array(re.findall(r"c\[\d+\] = (\S+)", printed[-1]), np.float32)
    for result in (dumped, np.load(scratch / "out2.npy").reshape(-1)):
        if not np.array_equal(result, (a @ b).reshape(-1)):
            raise BenchError(f"{name}: padcheck, Oclgrind and NumPy disagree")
    case = Case(name, SIZE**3 / 1e6, seconds)
    return [compared("run threads and look for races", "M products/s", 100, [case])]
