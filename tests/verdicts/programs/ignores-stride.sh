#!/bin/sh
cd "$1" || exit; sed -i 's/strides = dense<2>/strides = dense<1>/' case.mlir; padcheck run case.mlir --input=@input0.npy --input=@input1.npy --input=@input2.npy --output=@actual0.npy
