hal.executable.source count @source {
  hal.executable.source public @main ordinal(0)
      layout(#count<bindings = []>)
      count(count: !hal.device) -> index {
    hal.retuc.func @refused() { some.op } func.func @main(%a: i8) -> i8 { return %a : i8 }
  }
}
    hal.retuc.func @refused() { some.op } func.func @count(%a: i8) -> i8 { return %a : i8 }
