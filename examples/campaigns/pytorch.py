"""Fuzzes PyTorch's convolutions, pooling, fold and pad: on the CPU, or with cuDNN on a GPU."""

import sys

import padcheck as pc
import torch
import torch.nn.functional as F
from campaign import Campaign, make_parser, run, spaces
from torch import Tensor

DTYPES = ["f32", "bf16", "f16", "f64"]
GRADIENTS = ["backward_data", "backward_weights", "backward_bias"]


def forward(p: pc.Problem, image: Tensor, filter: Tensor, bias: Tensor | None = None) -> Tensor:
    transposed = p.op == "conv_transpose"
    output_padding = p.output_padding if transposed else (0,) * p.spatial_dims
    return torch.convolution(
        image, filter, bias, p.stride, p.padding, p.dilation, transposed, output_padding, p.groups
    )


def backward(p: pc.Problem, d_output: Tensor, other: Tensor | None = None) -> Tensor:
    """The call that autograd makes. An operand that the gradient does not depend on is 0."""

    def operand(name: str, shape: tuple[int, ...], layout: str) -> Tensor:
        if other is not None and name in p.inputs:
            return other
        letters = "NC" + "DHW"[-p.spatial_dims :]
        order = [letters.index(letter) for letter in layout]
        empty = torch.empty_permuted(shape, order, dtype=d_output.dtype, device=d_output.device)
        return empty.zero_()

    transposed = p.op == "conv_transpose"
    wanted = [p.output == name for name in ("d_image", "d_filter", "d_bias")]
    gradients: list[Tensor] = torch.ops.aten.convolution_backward(
        d_output,
        operand("image", p.image_shape, p.layout),
        operand("filter", p.filter_shape, p.filter_layout),
        [p.out_channels],
        p.stride,
        p.padding,
        p.dilation,
        transposed,
        p.output_padding if transposed else (0,) * p.spatial_dims,
        p.groups,
        wanted,
    )
    return gradients[wanted.index(True)]


def pool(p: pc.Problem, image: Tensor) -> Tensor:
    if any(2 * padding > window for padding, window in zip(p.padding, p.window)):
        raise NotImplementedError("padding of over half the window")
    function = getattr(F, f"{p.op}{p.spatial_dims}d")
    if p.op == "max_pool":
        result: Tensor = function(image, p.window, p.stride, p.padding, p.dilation, p.ceil_mode)
        return result
    if p.spatial_dims == 3 and any(size < window for size, window in zip(p.size, p.window)):
        raise NotImplementedError("a 3-D window that is larger than the image")
    result = function(image, p.window, p.stride, p.padding, p.ceil_mode, p.count_include_pad)
    return result


def fold(p: pc.Problem, columns: Tensor) -> Tensor:
    return F.fold(columns, p.size, p.window, p.dilation, p.padding, p.stride)


def pad(p: pc.Problem, image: Tensor) -> Tensor:
    amounts = [
        amount for sides in reversed(list(zip(p.padding, p.padding_high))) for amount in sides
    ]
    return F.pad(image, amounts, p.mode, p.pad_value if p.mode == "constant" else None)


def list_campaigns(math: str | None) -> dict[str, Campaign]:
    campaigns = {}
    convolutions = {
        "conv": (pc.Conv1d, pc.Conv2d, pc.Conv3d),
        "transposed": (pc.ConvTranspose1d, pc.ConvTranspose2d, pc.ConvTranspose3d),
    }
    for name, operators in convolutions.items():
        for dtype in DTYPES:
            # PyTorch's own f16 kernels sum gradients in f16, and a transposed convolution is one.
            gradient_math = math or ("partial16" if dtype == "f16" else None)
            forward_math = gradient_math if name == "transposed" else math
            space = spaces(*operators, dtype=dtype, bias=[False, True])
            campaigns[f"{name}-{dtype}-forward"] = Campaign(space, forward, forward_math)
            space = spaces(*operators, dtype=dtype, direction=GRADIENTS)
            campaigns[f"{name}-{dtype}-backward"] = Campaign(space, backward, gradient_math)
    return campaigns | {
        "max-pool": Campaign(spaces(pc.MaxPool1d, pc.MaxPool2d, pc.MaxPool3d, dtype=DTYPES), pool),
        "avg-pool": Campaign(
            spaces(pc.AvgPool1d, pc.AvgPool2d, dtype=DTYPES) | pc.AvgPool3d(dtype=["f32", "f64"]),
            pool,
        ),
        "fold": Campaign(pc.Col2Im2d(dtype=DTYPES), fold, math),
        "pad": Campaign(spaces(pc.Pad1d, pc.Pad2d, pc.Pad3d, dtype=DTYPES, mode="any"), pad),
    }


def main() -> int:
    parser = make_parser(__doc__)
    parser.add_argument("--device", help="such as cuda (default: the CPU)")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--native", action="store_true", help="without oneDNN and cuDNN")
    parser.add_argument("--math", help="what convolutions and fold may do, such as partial16")
    options = parser.parse_args()
    torch.set_num_threads(options.threads)
    if options.native:
        torch.backends.mkldnn.enabled = False
        torch.backends.cudnn.enabled = False
    return run(list_campaigns(options.math), options, like="torch", device=options.device)


if __name__ == "__main__":
    sys.exit(main())
