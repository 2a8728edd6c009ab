hal.executable.source public @source {
  hal.executable.export public @main ordinal(0)
      layout(#hal.pipeline.layout<bindings = []>)
      count(%device: !hal.device) -> index {
    hal.return %device : index
  } attributes {targets = [
    #some.target<"a">]}
  some.op
    @name,
    #some.attribute<1>
  builtin.module {
    func.func @refused() { some.op } func.func @main(%a: i8) -> i8 { return %a : i8 }
  }
}
func.func private @declared()
