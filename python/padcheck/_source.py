"""Source code that defines a kernel without padcheck.

What lives in a module that does not import padcheck is imported from there. The rest is copied,
with all that it refers to.
"""

import ast
import copy
import functools
import inspect
import linecache
import pickle
import re
import sys
import sysconfig
from collections.abc import Iterator, Mapping
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

_INSTALLED = tuple({sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")})
_MOST_PICKLED_BYTES = 100_000

Definition = ast.FunctionDef | ast.Lambda | ast.ClassDef


class Unwritable(Exception):
    """No source could be found for something that the kernel needs."""


def _package_of(value: object) -> str:
    name = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", "")
    return str(name).partition(".")[0]


def _own_file(module: ModuleType | None) -> str | None:
    """Its file, unless it is an installed library's."""
    path: str | None = getattr(module, "__file__", None)
    is_installed = not path or path.startswith(_INSTALLED) or "/site-packages/" in path
    return None if is_installed else path


def _avoids_padcheck(module: ModuleType | None, seen: set[str]) -> bool:
    if module is None or module.__name__ == "__main__" or _package_of(module) == "padcheck":
        return False
    path = _own_file(module)
    if not path or path in seen:
        return True
    seen.add(path)
    source = "".join(linecache.getlines(path)) if path.endswith(".py") else ""
    if re.search(r"^\s*(from|import)\s[^#\n]*\bpadcheck\b", source, re.MULTILINE):
        return False
    used = (inspect.getmodule(value) for value in list(vars(module).values()))
    return all(_avoids_padcheck(other, seen) for other in used if other)


def _is_literal(value: object) -> bool:
    try:
        copied = ast.literal_eval(repr(value))
        return type(copied) is type(value) and bool(copied == value)
    except (ValueError, SyntaxError, TypeError):
        return False


def _parse(path: str) -> ast.Module:
    return ast.parse("".join(linecache.getlines(path)))


def _holds(node: ast.expr, code: CodeType) -> bool:
    start, end = (node.lineno, node.col_offset), (node.end_lineno or 0, node.end_col_offset or 0)
    places = [(line, column) for line, _, column, last in code.co_positions() if line and last]
    return all(start <= (line, column or 0) <= end for line, column in places)


def _defines(node: ast.FunctionDef | ast.Lambda, code: CodeType) -> bool:
    if isinstance(node, ast.Lambda):
        is_named, first = code.co_name == "<lambda>" and _holds(node.body, code), node.lineno
    else:
        is_named = code.co_name == node.name
        first = node.decorator_list[0].lineno if node.decorator_list else node.lineno
    return is_named and first == code.co_firstlineno


def _find_function(code: CodeType) -> ast.FunctionDef | ast.Lambda:
    """Of lambdas within lambdas, the innermost."""
    for node in reversed(list(ast.walk(_parse(code.co_filename)))):
        if isinstance(node, ast.FunctionDef | ast.Lambda) and _defines(node, code):
            return node
    raise Unwritable(f"the source of {code.co_name} is not in a file")


def _root(node: ast.AST) -> str | None:
    """The `a` of `a.b[0](c)`."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call | ast.Expr):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else None


def _sets_up(statement: ast.stmt, name: str) -> bool:
    if isinstance(statement, ast.Assign):
        return any(_root(target) == name for target in statement.targets)
    if isinstance(statement, ast.AnnAssign):
        return _root(statement.target) == name
    return isinstance(statement, ast.Expr) and _root(statement) == name


class _Loosen(ast.NodeTransformer):
    """Makes a definition stand at the top level, without the annotations that name padcheck."""

    def __init__(self, scope: Mapping[str, object]) -> None:
        self.scope = scope

    def _is_for_tests(self, node: ast.AST) -> bool:
        names = (each.id for each in ast.walk(node) if isinstance(each, ast.Name))
        return any(_package_of(self.scope.get(name)) in ("padcheck", "pytest") for name in names)

    def visit_arg(self, node: ast.arg) -> ast.arg:
        if node.annotation and self._is_for_tests(node.annotation):
            node.annotation = None
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.decorator_list = [each for each in node.decorator_list if not self._is_for_tests(each)]
        return self.generic_visit(node)


def _free_names(source: str) -> Iterator[str]:
    """The names that the source does not bind itself, and some attributes."""

    def of_code(code: CodeType) -> Iterator[str]:
        yield from code.co_names
        for constant in code.co_consts:
            if isinstance(constant, CodeType):
                yield from of_code(constant)

    names = {node.id for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name)}
    try:
        code = compile(source, "<kernel>", "exec", dont_inherit=True)
    except SyntaxError as error:
        raise Unwritable(error.msg) from None
    return (name for name in dict.fromkeys(of_code(code)) if name in names)


def _scope_of(function: FunctionType, node: ast.FunctionDef | ast.Lambda) -> dict[str, object]:
    scope: dict[str, object] = dict(function.__globals__)
    defaults = zip(node.args.defaults, function.__defaults__ or (), strict=False)
    scope |= {each.id: value for each, value in defaults if isinstance(each, ast.Name)}
    return scope | dict(inspect.getclosurevars(function).nonlocals)


class Source:
    """Top-level statements, each after those that it needs."""

    def __init__(self, reserved: Mapping[str, object]) -> None:
        self.folders: list[str] = []
        self.imports: list[str] = []
        self.statements: list[str] = []
        self._values = dict(reserved)

    def define(self, name: str, value: Any, path: str | None = None) -> None:
        """`path` is the file at whose top level the name may have been set up."""
        if name in self._values:
            known = self._values[name]
            if known is not value and not (_is_literal(value) and repr(known) == repr(value)):
                raise Unwritable(f"the name {name} has two meanings")
            return
        self._values[name] = value
        if _package_of(value) == "padcheck" and not hasattr(value, "__wrapped__"):
            raise Unwritable("it uses padcheck itself")
        if isinstance(value, ModuleType):
            self._import(value, value.__name__, None, name)
        elif _is_literal(value):
            self.statements.append(f"{name} = {value!r}")
        elif not (self._import_named(name, value) or self._copy_definition(name, value)):
            self._copy_value(name, value, path)

    def _import(self, module: ModuleType, path: str, member: str | None, name: str) -> None:
        if not _avoids_padcheck(module, set()):
            raise Unwritable(f"the module {path} imports padcheck")
        if file := _own_file(module):
            depth = path.count(".") + Path(file).name.startswith("__init__.")
            self.folders.append(str(Path(file).absolute().parents[depth]))
        statement = f"from {path} import {member}" if member else f"import {path}"
        self.imports.append(statement if name == (member or path) else f"{statement} as {name}")

    def _import_named(self, name: str, value: object) -> bool:
        module = sys.modules.get(getattr(value, "__module__", None) or "")
        if module is None or not _avoids_padcheck(module, set()):
            return False
        member = next((key for key, each in vars(module).items() if each is value), None)
        if member:
            self._import(module, module.__name__, member, name)
        return member is not None

    def _add(self, source: str, scope: Mapping[str, object], path: str) -> None:
        for name in _free_names(source):
            if name in scope:
                self.define(name, scope[name], path)
        # `import a.b` leaves only `a` behind.
        for dotted in re.findall(r"\b\w+\.\w+", source):
            if dotted in sys.modules and self._values.get(dotted.split(".")[0]) is sys.modules.get(
                dotted.split(".")[0], ...
            ):
                self.imports.append(f"import {dotted}")
        self.statements.append(source)

    def _copy_definition(self, name: str, value: Any) -> bool:
        # A compiler's decorator keeps the function under one of these names.
        function = value
        while inner := getattr(function, "__wrapped__", None) or getattr(function, "fn", None):
            function = inner
        node: Definition
        if isinstance(function, FunctionType):
            node, path = _find_function(function.__code__), function.__code__.co_filename
            scope = _scope_of(function, node)
        elif isinstance(value, type) and (
            file := getattr(inspect.getmodule(value), "__file__", "")
        ):
            classes = (each for each in ast.walk(_parse(file)) if isinstance(each, ast.ClassDef))
            found = next((each for each in classes if each.name == value.__name__), None)
            if found is None:
                return False
            node, path, scope = found, file, dict(vars(sys.modules[value.__module__]))
        else:
            return False
        loose = _Loosen(scope).visit(copy.deepcopy(node))
        # Something was applied to it elsewhere, as in `fast = jit(slow)`.
        if function is not value and not getattr(node, "decorator_list", None):
            return False
        source = re.sub(r"(?m)^    nonlocal ", "    global ", ast.unparse(loose))
        if isinstance(node, ast.Lambda):
            self._add(f"{name} = {source}", scope, path)
            return True
        if node.name != name:
            if self._values.setdefault(node.name, value) is not value:
                raise Unwritable(f"the name {node.name} has two meanings")
            source += f"\n\n\n{name} = {node.name}"
        scope.pop(node.name, None)
        self._add(f"# Copied from {Path(path).name!r}, line {node.lineno}.\n{source}", scope, path)
        return True

    def _copy_value(self, name: str, value: Any, path: str | None) -> None:
        if isinstance(value, functools.partial):
            self.define("functools", functools)
            words = [self._refer(f"{name}_function", value.func)]
            words += [self._refer(f"{name}_{i}", each) for i, each in enumerate(value.args)]
            words += [
                f"{key}={self._refer(f'{name}_{key}', each)}"
                for key, each in value.keywords.items()
            ]
            self.statements.append(f"{name} = functools.partial({', '.join(words)})")
        elif isinstance(value, MethodType):
            owner = self._refer(f"{name}_self", value.__self__)
            self.statements.append(f"{name} = {owner}.{value.__name__}")
        elif not self._copy_set_up(name, value, path):
            self.statements.append(f"{name} = {self._rebuild(name, value)}")

    def _copy_set_up(self, name: str, value: object, path: str | None) -> bool:
        """Copies the statements at the top of a file that made the value."""
        path = path or getattr(inspect.getmodule(value), "__file__", None)
        for module in list(sys.modules.values()):
            scope = getattr(module, "__dict__", {})
            if not path or scope.get("__file__") != path:
                continue
            own = (
                name
                if scope.get(name) is value
                else next((key for key, each in scope.items() if each is value), "")
            )
            statements = [each for each in _parse(path).body if own and _sets_up(each, own)]
            if statements and not isinstance(statements[0], ast.Expr):
                self._values.setdefault(own, value)
                alias = "" if own == name else f"\n{name} = {own}"
                self._add("\n".join(map(ast.unparse, statements)) + alias, scope, path)
                return True
        return False

    def _refer(self, name: str, value: object) -> str:
        if _is_literal(value):
            return repr(value)
        self.define(name, value)
        return name

    def _rebuild(self, name: str, value: object) -> str:
        package, _, member = repr(value).partition(".")
        if getattr(sys.modules.get(package), member, None) is value:
            self.define(package, sys.modules[package])
            return repr(value)
        kind = type(value)
        if _own_file(inspect.getmodule(kind)) and hasattr(value, "__dict__"):
            self.define(kind.__name__, kind)
            fields = ", ".join(
                f"{key}={self._refer(f'{name}_{key}', each)}" for key, each in vars(value).items()
            )
            return f"object.__new__({kind.__name__})\nvars({name}).update({fields})"
        try:
            pickled = pickle.dumps(value)
        except (pickle.PicklingError, TypeError, ValueError, AttributeError):
            pickled = None
        if not pickled or len(pickled) > _MOST_PICKLED_BYTES or b"__main__" in pickled:
            raise Unwritable(f"{name} is a {kind.__name__}, which has no source")
        self.define("pickle", pickle)
        return f"pickle.loads({pickled!r})"
