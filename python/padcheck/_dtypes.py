"""The names of element types: padcheck's, and those that the array libraries share."""

LIBRARY_NAMES = {
    "i1": "bool",
    "i8": "int8",
    "i16": "int16",
    "i32": "int32",
    "i64": "int64",
    "f16": "float16",
    "bf16": "bfloat16",
    "f32": "float32",
    "f64": "float64",
    "f8E5M2": "float8_e5m2",
    "f8E4M3": "float8_e4m3",
    "f8E4M3FN": "float8_e4m3fn",
    "f8E5M2FNUZ": "float8_e5m2fnuz",
    "f8E4M3FNUZ": "float8_e4m3fnuz",
    "f8E4M3B11FNUZ": "float8_e4m3b11fnuz",
    "f8E3M4": "float8_e3m4",
    "f8E8M0FNU": "float8_e8m0fnu",
}
OWN_NAMES = {theirs: own for own, theirs in LIBRARY_NAMES.items()}
# NumPy gets these from ml_dtypes, and its DLPack does not take them.
ML_DTYPES = frozenset(name for name in LIBRARY_NAMES if name.startswith(("bf", "f8")))


def dtype_name(dtype: object) -> str:
    """padcheck's name for a library's type, or for its name of that."""
    name = str(getattr(dtype, "__name__", dtype)).removeprefix("torch.")
    return OWN_NAMES.get(name, name)
