"""Col2Im is wrong with a dilation in three dims, and MaxPool starts from the least finite f32."""

from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from onnx import NodeProto, helper

Array = NDArray[Any]


def infer(node: NodeProto, **inputs: Array) -> Any:
    declared = [
        helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(x.dtype), x.shape)
        for name, x in inputs.items()
    ]
    graph = helper.make_graph([node], "case", declared, [helper.make_empty_tensor_value_info("y")])
    model = helper.make_model(graph, ir_version=10, opset_imports=[helper.make_opsetid("", 22)])
    session = onnxruntime.InferenceSession(model.SerializeToString())
    return session.run(None, inputs)[0].flatten().tolist()


# One window covers the image, so each tap goes to a place of its own.
columns = np.array([1, 2, 3, 4], np.float32).reshape(1, 4, 1)
right = np.zeros((2, 3))
right[:, ::2] = columns.reshape(2, 2)
node = helper.make_node("Col2Im", ["x", "size", "window"], ["y"], dilations=[1, 1, 2])
actual = infer(node, x=columns, size=np.array([1, 2, 3]), window=np.array([1, 2, 2]))
print(f"Col2Im: right {right.flatten().tolist()}, got {actual}")

image = np.full((1, 1, 2), -np.inf, np.float32)
node = helper.make_node("MaxPool", ["x"], ["y"], kernel_shape=[2])
print(f"MaxPool: right {[image.max().item()]}, got {infer(node, x=image)}")
