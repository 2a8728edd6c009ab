module attributes {stream.affinity.default = #hal.device.affinity<@__device_0>} {
  util.global private @__device_0 = #hal.device.target<"cuda", [#hal.executable.target<"cuda", "cuda-nvptx-fb">]> : !hal.device
  hal.executable private @main_dispatch_0 {
    hal.executable.variant public @cuda_nvptx_fb target(<"cuda", "cuda-nvptx-fb">) {
      hal.executable.export public @main_dispatch_0_slow_memcpy ordinal(0) layout(#hal.pipeline.layout<bindings = [#hal.pipeline.binding<storage_buffer, "ReadOnly|Indirect">, #hal.pipeline.binding<storage_buffer, Indirect>], flags = Indirect>) count(%arg0: !hal.device) -> (index, index, index) {
        %c3 = arith.constant 3 : index
        %c1 = arith.constant 1 : index
        hal.return %c3, %c1, %c1 : index, index, index
      } <workgroup_size = [64 : index, 1 : index, 1 : index], subgroup_size = 32>
      builtin.module {
        llvm.func @main_dispatch_0_slow_memcpy() {
          llvm.return
        }
      }
    }
  }
  hal.executable private @main_dispatch_1 {
    hal.executable.variant public @cuda_nvptx_fb target(<"cuda", "cuda-nvptx-fb">) {
      hal.executable.export public @main_dispatch_1_conv_3x6x3_f32 ordinal(0) layout(#hal.pipeline.layout<bindings = [#hal.pipeline.binding<storage_buffer, "ReadOnly|Indirect">, #hal.pipeline.binding<storage_buffer, "ReadOnly|Indirect">, #hal.pipeline.binding<storage_buffer, Indirect>], flags = Indirect>) count(%arg0: !hal.device) -> (index, index, index) {
        %c1 = arith.constant 1 : index
        hal.return %c1, %c1, %c1 : index, index, index
      } <workgroup_size = [32 : index, 1 : index, 1 : index], subgroup_size = 32>
      builtin.module {
        llvm.func @main_dispatch_1_conv_3x6x3_f32() {
          llvm.return
        }
      }
    }
  }
  util.func public @main(%arg0: !hal.buffer_view, %arg1: !hal.buffer_view) -> !hal.buffer_view {
    %c128 = arith.constant 128 : index
    %c0 = arith.constant 0 : index
    %c96 = arith.constant 96 : index
    %c12 = arith.constant 12 : index
    %c72 = arith.constant 72 : index
    %c0_i8 = arith.constant 0 : i8
    %c6 = arith.constant 6 : index
    %c3 = arith.constant 3 : index
    %element_type_f32 = hal.element_type<f32> : i32
    %dense_row_major = hal.encoding_type<dense_row_major> : i32
    hal.buffer_view.assert<%arg0 : !hal.buffer_view> message("input0") shape([%c3, %c6]) type(%element_type_f32) encoding(%dense_row_major)
    %0 = stream.tensor.import on(#hal.device.affinity<@__device_0>) %arg0 : !hal.buffer_view -> tensor<3x6xf32> in !stream.resource<external>{%c72}
    hal.buffer_view.assert<%arg1 : !hal.buffer_view> message("input1") shape([%c3]) type(%element_type_f32) encoding(%dense_row_major)
    %1 = stream.tensor.import on(#hal.device.affinity<@__device_0>) %arg1 : !hal.buffer_view -> tensor<3xf32> in !stream.resource<external>{%c12}
    %result, %result_timepoint = stream.resource.alloca uninitialized on(#hal.device.affinity<@__device_0>) : !stream.resource<external>{%c72} => !stream.timepoint
    %result_0, %result_timepoint_1 = stream.resource.alloca uninitialized on(#hal.device.affinity<@__device_0>) : !stream.resource<transient>{%c128} => !stream.timepoint
    %2 = stream.timepoint.join max(%result_timepoint, %result_timepoint_1) => !stream.timepoint
    %3 = stream.cmd.execute on(#hal.device.affinity<@__device_0>) await(%2) => with(%0 as %arg2: !stream.resource<external>{%c72}, %1 as %arg3: !stream.resource<external>{%c12}, %result as %arg4: !stream.resource<external>{%c72}, %result_0 as %arg5: !stream.resource<transient>{%c128}) {
      stream.cmd.fill %c0_i8, %arg5[%c0 for %c96] : i8 -> !stream.resource<transient>{%c128}
      stream.cmd.dispatch @main_dispatch_0::@cuda_nvptx_fb::@main_dispatch_0_slow_memcpy {
        ro %arg2[%c0 for %c72] : !stream.resource<external>{%c72},
        rw %arg5[%c0 for %c128] : !stream.resource<transient>{%c128}
      }
      stream.cmd.dispatch @main_dispatch_1::@cuda_nvptx_fb::@main_dispatch_1_conv_3x6x3_f32 {
        ro %arg5[%c0 for %c128] : !stream.resource<transient>{%c128},
        ro %arg3[%c0 for %c12] : !stream.resource<external>{%c12},
        wo %arg4[%c0 for %c72] : !stream.resource<external>{%c72}
      }
    } => !stream.timepoint
    %4 = stream.resource.dealloca on(#hal.device.affinity<@__device_0>) await(%3) => %result_0 : !stream.resource<transient>{%c128} => !stream.timepoint
    %5 = stream.timepoint.await %4 => %result : !stream.resource<external>{%c72}
    %6 = stream.tensor.export on(#hal.device.affinity<@__device_0>) %5 : tensor<3x6xf32> in !stream.resource<external>{%c72} -> !hal.buffer_view
    util.return %6 : !hal.buffer_view
  }
}
