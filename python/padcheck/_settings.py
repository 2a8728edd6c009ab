"""A library's settings at the start of a campaign.

A kernel runs on another thread or in another process, where it would else be tested with the
defaults. Settings are data, so that they can be sent there, and be written into a script.
"""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, Literal

from ._libraries import Library


@dataclass(frozen=True)
class Setting:
    """`path` starts with the library's name."""

    # A context is the thread's. The other two are the process's.
    kind: Literal["context", "call", "assignment"]
    path: str
    arguments: tuple[object, ...] = ()

    def __str__(self) -> str:
        if self.kind == "assignment":
            return f"{self.path} = {self.arguments[0]!r}"
        return f"{self.path}({', '.join(map(repr, self.arguments))})"

    def apply(self) -> Any:
        library, *owners, name = self.path.split(".")
        owner: object = sys.modules[library]
        for each in owners:
            owner = getattr(owner, each)
        if self.kind == "assignment":
            return setattr(owner, name, *self.arguments)
        return getattr(owner, name)(*self.arguments)


_TORCH_FLAGS = (
    "mkldnn.enabled",
    "cudnn.enabled",
    "cudnn.benchmark",
    "cudnn.deterministic",
    "fp32_precision",
    "mkldnn.conv.fp32_precision",
    "mkldnn.matmul.fp32_precision",
    "cudnn.conv.fp32_precision",
    "cuda.matmul.fp32_precision",
)
_OLD_TORCH_FLAGS = ("cudnn.allow_tf32", "cuda.matmul.allow_tf32")


def _torch_settings(torch: Any) -> Iterator[Setting]:
    is_old = not hasattr(torch.backends, "fp32_precision")
    for flag in _TORCH_FLAGS[:4] + _OLD_TORCH_FLAGS if is_old else _TORCH_FLAGS:
        yield Setting("assignment", f"torch.backends.{flag}", (attrgetter(flag)(torch.backends),))
    yield Setting("call", "torch.set_num_threads", (torch.get_num_threads(),))
    if torch.get_default_dtype() != torch.float32:
        yield Setting("call", "torch.set_default_dtype", (torch.get_default_dtype(),))
    if torch.are_deterministic_algorithms_enabled():
        yield Setting("call", "torch.use_deterministic_algorithms", (True,))
    if torch.is_inference_mode_enabled():
        yield Setting("context", "torch.inference_mode")
    elif not torch.is_grad_enabled():
        yield Setting("context", "torch.no_grad")
    for device in ("cpu", "cuda"):
        if torch.is_autocast_enabled(device):
            yield Setting("context", "torch.autocast", (device, torch.get_autocast_dtype(device)))
    if torch.cuda.is_initialized():
        yield Setting("context", "torch.cuda.device", (torch.cuda.current_device(),))
    if torch.get_default_device().type != "cpu":
        yield Setting("context", "torch.device", (str(torch.get_default_device()),))


def _jax_settings(jax: Any) -> Iterator[Setting]:
    for name in ("enable_x64", "default_matmul_precision", "disable_jit"):
        if value := getattr(jax.config, f"jax_{name}"):
            yield Setting("context", f"jax.{name}", (value,))


def current_settings(library: Library) -> tuple[Setting, ...]:
    match library.name:
        case "torch":
            return tuple(_torch_settings(library.module))
        case "jax":
            return tuple(_jax_settings(library.module))
        case "cupy":
            return (Setting("context", "cupy.cuda.Device", (library.module.cuda.Device().id,)),)
    return ()


@contextmanager
def entered(contexts: tuple[Setting, ...]) -> Iterator[None]:
    with ExitStack() as stack:
        for context in contexts:
            stack.enter_context(context.apply())
        yield
