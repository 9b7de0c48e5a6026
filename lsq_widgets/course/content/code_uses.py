"""What a student's code will open and import, as far as that can be told without running it."""

import ast
import posixpath
import re
import warnings
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice, product

_MAGIC = re.compile(r"^([ \t]*)[%!](?!=).*", re.MULTILINE)
_JOINS = {"Path", "PurePath", "join", "joinpath"}
_UNCHANGED = {"resolve", "absolute", "abspath", "realpath", "str", "fspath", "as_posix"}
_MOST_VALUES = 2000


@dataclass
class Uses:
    """`paths` and `patterns` start at the working folder. `imports` are dotted names."""

    paths: set[str] = field(default_factory=set)
    patterns: set[str] = field(default_factory=set)
    imports: set[str] = field(default_factory=set)
    import_folders: set[str] = field(default_factory=set)


def statements(code: str) -> list[ast.stmt]:
    """A cell's statements. Of a cell with blanks in it, the lines that are whole."""
    code = _MAGIC.sub(r"\1pass", code)
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(code).body
    except (SyntaxError, ValueError):
        lines = [line.strip() for line in code.splitlines()]
    if len(lines) == 1 and lines[0] == code:
        return statements(f"{code} pass") if code.endswith(":") else []
    return [statement for line in lines for statement in statements(line)]


def code_uses(cells: Iterable[str], file: str = "") -> Uses:
    """The uses of a notebook's code cells, or of a module whose `__file__` is `file`."""
    cells = list(cells)
    tree = ast.Module([statement for cell in cells for statement in statements(cell)], [])
    reader = _Reader(tree, file)
    reader.visit(tree)
    for magic in (match[0] for cell in cells for match in _MAGIC.finditer(cell)):
        words = {*re.findall(r"[^\s\"'()]+", magic), *re.findall(r"[\"']([^\"']+)[\"']", magic)}
        reader.uses.paths |= words
        if re.match(r"\s*%(run|load|aimport)", magic):
            reader.uses.imports |= words
    return reader.uses


def _called(call: ast.Call) -> str:
    return getattr(call.func, "attr", None) or getattr(call.func, "id", "")


def _joined(parts: list[set[str]], *, as_path: bool) -> set[str]:
    choices = islice(product(*parts), _MOST_VALUES)
    return {posixpath.join("", *each) if as_path else "".join(each) for each in choices}


class _Reader(ast.NodeVisitor):
    """Takes each path whole: `Path("data") / "key.csv"` does not name `key.csv`."""

    def __init__(self, tree: ast.AST, file: str) -> None:
        self.uses = Uses()
        self._names: defaultdict[str, set[str]] = defaultdict(set, __file__={file})
        assignments = (
            n
            for n in ast.walk(tree)
            if isinstance(n, ast.Assign | ast.For | ast.comprehension | ast.AnnAssign)
        )
        for node in assignments:
            if isinstance(node, ast.For | ast.comprehension):
                targets, values = [node.target], self._items(node.iter)
            else:
                targets = node.targets if isinstance(node, ast.Assign) else [node.target]
                values = self._items(node.value) or self._values(node.value)
            for target in targets:
                if isinstance(target, ast.Name):
                    self._names[target.id] |= values

    def visit(self, node: ast.AST) -> None:
        if isinstance(node, ast.Import):
            self.uses.imports.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            package = "." * node.level + (f"{node.module}." if node.module else "")
            self.uses.imports.update(package + alias.name for alias in node.names)
        elif isinstance(node, ast.Call):
            self._note_call(node)
        parts = self._parts(node)
        if parts is None:
            self.generic_visit(node)
            return
        self.uses.paths |= self._values(node)
        for part in parts:
            if self._parts(part) is None:
                self.visit(part)

    def _note_call(self, call: ast.Call) -> None:
        name = _called(call)
        last = self._values(call.args[-1]) if call.args else set()
        owner = self._values(getattr(call.func, "value", None))
        if name in ("append", "insert") and ast.unparse(call.func).startswith("sys.path."):
            self.uses.import_folders |= last
        elif name == "import_module":
            self.uses.imports |= last
        elif name in ("glob", "iglob", "rglob"):
            depth = {"**"} if name == "rglob" else {""}
            self.uses.patterns |= _joined([owner or {""}, depth, last], as_path=True)
        elif name in ("listdir", "scandir", "iterdir"):
            self.uses.patterns |= _joined([last or owner, {"*"}], as_path=True)

    def _parts(self, node: ast.AST | None) -> list[ast.expr] | None:
        """What a string or a path is put together from, if the node is one."""
        match node:
            case ast.Constant(str()):
                return []
            case ast.JoinedStr(values):
                return [
                    getattr(v, "value", v) if isinstance(v, ast.FormattedValue) else v
                    for v in values
                ]
            case ast.BinOp(left, ast.Add() | ast.Div(), right):
                return [left, right]
            case ast.Call(ast.Attribute(owner, "joinpath" | "with_name"), args):
                return [owner, *args]
            case ast.Call(args=args) if _called(node) in _JOINS:
                return args
        return None

    def _values(self, node: ast.AST | None) -> set[str]:
        """All that a string or a path can be. Empty where that is not known."""
        match node:
            case ast.Constant(str() | int() as value):
                return {str(value)}
            case ast.Name(name):
                return self._names[name]
            case ast.FormattedValue(value, format_spec=None):
                return self._values(value)
            case ast.FormattedValue(value, format_spec=ast.JoinedStr([ast.Constant(str(spec))])):
                width = re.fullmatch(r"0(\d)d?", spec)
                return {each.zfill(int(width[1])) for each in self._values(value) if width}
            case ast.JoinedStr(values):
                return _joined([self._values(each) for each in values], as_path=False)
            case ast.Attribute(value, "parent"):
                return set(map(posixpath.dirname, self._values(value)))
            case ast.Call(args=[value]) if _called(node) == "dirname":
                return set(map(posixpath.dirname, self._values(value)))
            case ast.Call(ast.Attribute(owner, "with_name"), [name]):
                folders = set(map(posixpath.dirname, self._values(owner)))
                return _joined([folders, self._values(name)], as_path=True)
            case ast.Call(function, args) if _called(node) in _UNCHANGED:
                return self._values(args[0] if args else getattr(function, "value", None))
            case ast.Call() if _called(node) in ("cwd", "getcwd"):
                return {"."}
        if not (parts := self._parts(node)):
            return set()
        is_sum = isinstance(getattr(node, "op", None), ast.Add)
        return _joined([self._values(part) for part in parts], as_path=not is_sum)

    def _items(self, node: ast.AST | None) -> set[str]:
        match node:
            case ast.List(items) | ast.Tuple(items) | ast.Set(items):
                return {value for item in items for value in self._values(item)}
            case ast.Call(ast.Name("range"), args) if 0 < len(args) < 3:
                bounds = [getattr(each, "value", None) for each in args]
                if all(type(bound) is int for bound in bounds):
                    return set(map(str, islice(range(*bounds), _MOST_VALUES)))  # type: ignore[arg-type]
            case ast.Name(name):
                return self._names[name]
        return set()
