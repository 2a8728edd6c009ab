"""With an odd number of channels, a bf16 convolution also reads the element after a pixel.

It multiplies that by 0, so an infinity or a NaN there spoils the result. After the last pixel, the
element lies outside the tensor.
"""

import math

import torch
import torch.nn.functional as F


def compare(label: str, image: torch.Tensor, filter: torch.Tensor, padding: int = 0) -> None:
    right = F.conv3d(image.double(), filter.double(), padding=(padding, 0, 0))
    actual = F.conv3d(image, filter, padding=(padding, 0, 0))
    print(f"{label}: right {right.flatten().tolist()}, got {actual.flatten().tolist()}")


def ones(*shape: int) -> torch.Tensor:
    return torch.ones(shape, dtype=torch.bfloat16)


image = ones(1, 1, 1, 1, 2)
image[..., 1] = math.inf
compare("beside an infinity", image, ones(1, 1, 2, 1, 1), 1)

memory = ones(10)
memory[9] = math.nan
channels_last = memory[:9].view(1, 1, 3, 3, 1).movedim(-1, 1)
compare("finite, before a NaN", channels_last, ones(1, 2, 3, 3, 1).movedim(-1, 1), 1)
