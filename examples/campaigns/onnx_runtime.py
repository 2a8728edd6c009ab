"""Fuzzes ONNX Runtime's CPU kernels, on a model of one or two nodes for each case."""

import sys
from typing import Any

import numpy as np
import onnxruntime
import padcheck as pc
from campaign import Campaign, make_parser, run, spaces
from numpy.typing import NDArray
from onnx import NodeProto, helper, numpy_helper

Array = NDArray[Any]


def infer(nodes: list[NodeProto], x: Array, **constants: Array) -> Array:
    """The nodes compute y from x. Weights are constants, as in a real model, so they get packed."""
    x_type = helper.np_dtype_to_tensor_dtype(x.dtype)
    graph = helper.make_graph(
        nodes,
        "case",
        [helper.make_tensor_value_info("x", x_type, x.shape)],
        [helper.make_empty_tensor_value_info("y")],
        [numpy_helper.from_array(array, name) for name, array in constants.items()],
    )
    model = helper.make_model(graph, ir_version=10, opset_imports=[helper.make_opsetid("", 22)])
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(
        model.SerializeToString(), options, providers=["CPUExecutionProvider"]
    )
    y: Array = session.run(None, {"x": np.ascontiguousarray(x)})[0]
    return y


def window_attributes(p: pc.Problem) -> dict[str, Any]:
    attributes = {"strides": p.stride, "pads": p.padding + p.padding_high}
    return attributes if p.op == "avg_pool" else attributes | {"dilations": p.dilation}


def conv(p: pc.Problem, image: Array, filter: Array, bias: Array | None = None) -> Array:
    constants = {"w": filter} if bias is None else {"w": filter, "b": bias}
    attributes = window_attributes(p) | {"group": p.groups}
    if p.op == "conv_transpose":
        attributes["output_padding"] = p.output_padding
    name = "Conv" if p.op == "conv" else "ConvTranspose"
    nodes = [helper.make_node(name, ["x", *constants], ["sum" if p.relu else "y"], **attributes)]
    if p.relu:
        nodes.append(helper.make_node("Relu", ["sum"], ["y"]))
    return infer(nodes, image, **constants)


def conv_integer(p: pc.Problem, image: Array, filter: Array) -> Array:
    node = helper.make_node(
        "ConvInteger", ["x", "w", "x_zero", "w_zero"], ["y"], group=p.groups, **window_attributes(p)
    )
    x_zero, w_zero = np.array(p.image_zero_point, np.int8), np.array(p.filter_zero_point, np.int8)
    return infer([node], image, w=filter, x_zero=x_zero, w_zero=w_zero)


def pool(p: pc.Problem, image: Array) -> Array:
    if any(max(sides) >= window for *sides, window in zip(p.padding, p.padding_high, p.window)):
        raise NotImplementedError("padding as large as the window")
    attributes = window_attributes(p) | {"kernel_shape": p.window, "ceil_mode": p.ceil_mode}
    if p.op == "avg_pool":
        attributes["count_include_pad"] = p.count_include_pad
    name = "MaxPool" if p.op == "max_pool" else "AveragePool"
    return infer([helper.make_node(name, ["x"], ["y"], **attributes)], image)


def col2im(p: pc.Problem, columns: Array) -> Array:
    node = helper.make_node("Col2Im", ["x", "size", "window"], ["y"], **window_attributes(p))
    return infer([node], columns, size=np.array(p.size), window=np.array(p.window))


def pad(p: pc.Problem, image: Array) -> Array:
    mode = {"replicate": "edge", "circular": "wrap"}.get(p.mode, p.mode)
    node = helper.make_node("Pad", ["x", "pads", "value"], ["y"], mode=mode)
    pads = np.array([0, 0, *p.padding, 0, 0, *p.padding_high])
    return infer([node], image, pads=pads, value=np.array(p.pad_value, image.dtype))


def list_campaigns() -> dict[str, Campaign]:
    every = {"layout": "channels_first", "padding_high": "any"}
    floats = every | {"dtype": ["f32", "f16"]}
    epilogue = floats | {"bias": "any", "relu": "any"}
    integers = every | {"dtype": "i8", "image_zero_point": "any", "filter_zero_point": "any"}
    convs = (pc.Conv1d, pc.Conv2d, pc.Conv3d)
    transposed = (pc.ConvTranspose1d, pc.ConvTranspose2d, pc.ConvTranspose3d)
    all_types = every | {"dtype": ["f32", "f16", "f64", "i8"]}
    return {
        "conv-float": Campaign(spaces(*convs, **epilogue), conv),
        "conv-integer": Campaign(spaces(*convs, **integers), conv_integer),
        "transposed": Campaign(spaces(*transposed, **epilogue), conv),
        "max-pool": Campaign(spaces(pc.MaxPool1d, pc.MaxPool2d, pc.MaxPool3d, **all_types), pool),
        "avg-pool": Campaign(spaces(pc.AvgPool1d, pc.AvgPool2d, pc.AvgPool3d, **floats), pool),
        "col2im": Campaign(spaces(pc.Col2Im1d, pc.Col2Im2d, pc.Col2Im3d, **every), col2im),
        "pad": Campaign(spaces(pc.Pad1d, pc.Pad2d, pc.Pad3d, mode="any", **all_types), pad),
    }


if __name__ == "__main__":
    sys.exit(run(list_campaigns(), make_parser(__doc__).parse_args()))
