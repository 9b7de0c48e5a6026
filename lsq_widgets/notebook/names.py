"""Which names a cell sets and reads. The grader, Hand in and publishing all use this."""

import ast
import re
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache

_LONGEST_CELL = 100_000
_BLANKS = (..., "...")
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_DEFINITIONS = (*_FUNCTIONS, ast.ClassDef)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
# These magics run the Python that follows them as it stands.
_PLAIN_MAGIC = re.compile(r"\A\s*%%(?:time|capture|prun)\b.*|(?<![^\s])%time +(?=\w)")
_OPAQUE = {"exec", "eval", "globals", "locals", "vars", "*"}


@dataclass
class Names:
    """`changed` are altered in place, as by `x[0] = 1`, and `blank` are left holding `...`.

    `read` are named anywhere. `needed` must have a value before the cell starts, and `calls` has
    those that each of its functions needs when it is called. `imports` gives each imported name
    in full. `strings` are all the texts in quotes. A cell that `is_opaque` may set or read names
    that cannot be seen.
    """

    is_readable: bool = True
    is_opaque: bool = False
    assigned: set[str] = field(default_factory=set)
    changed: set[str] = field(default_factory=set)
    blank: set[str] = field(default_factory=set)
    read: set[str] = field(default_factory=set)
    needed: set[str] = field(default_factory=set)
    calls: dict[str, set[str]] = field(default_factory=dict)
    constants: dict[str, object] = field(default_factory=dict)
    imports: dict[str, str] = field(default_factory=dict)
    strings: set[str] = field(default_factory=set)
    import_lines: list[str] = field(default_factory=list)

    @property
    def bound(self) -> set[str]:
        return self.assigned | self.imports.keys()


def parse(code: str) -> ast.Module | None:
    """A notebook takes more than plain Python does: magics, and a cell indented as a whole."""
    for transform in (str, _without_magics):
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse(transform(code[:_LONGEST_CELL]))
        except Exception:  # A cell can fail to parse in many ways.
            continue
    return None


@lru_cache(maxsize=256)
def names_in(code: str) -> Names:
    """The result is shared between callers, so do not change it."""
    tree = parse(code)
    try:
        return _names_in(tree.body) if tree else Names(is_readable=False)
    except RecursionError:
        return Names(is_opaque=True)


def _names_in(statements: list[ast.stmt]) -> Names:
    names = Names()
    for statement in statements:
        before, nodes = names.bound, list(_outside_functions(statement))
        for node in nodes:
            _record(node, names)
        # A loop or an `if` may set a name and then read it.
        known = names.bound if hasattr(statement, "body") else before
        local = _stored(n for c in nodes if isinstance(c, _COMPREHENSIONS) for n in ast.walk(c))
        reads = _loaded(n for c in nodes for n in _at_once(c)) - local
        names.needed |= with_calls(reads, names.calls) - known
        for node in ast.walk(statement):
            match node:
                case ast.Name(id=name, ctx=ast.Load()):
                    names.read.add(name)
                case ast.Constant(value=str(text)):
                    names.strings.add(text)
    names.read |= names.needed
    names.is_opaque |= bool(_OPAQUE & (names.read | names.imports.keys()))
    return names


def with_calls(names: set[str], calls: dict[str, set[str]]) -> set[str]:
    """`names`, and all that the functions among them need."""
    found = set(names)
    while more := {needed for name in found for needed in calls.get(name, ())} - found:
        found |= more
    return found


def _record(node: ast.AST, names: Names) -> None:
    match node:
        case ast.Assign(targets=targets, value=value) if isinstance(value, ast.Constant):
            for name in _stored(targets):
                is_huge = isinstance(value.value, int) and value.value.bit_length() > 256
                _bind(name, names, value.value in _BLANKS)
                names.constants[name] = None if is_huge else value.value
        case (
            ast.Name(id=name, ctx=ast.Store() | ast.Del())
            | ast.ExceptHandler(name=str(name))
            | ast.MatchAs(name=str(name))
        ):
            _bind(name, names, False)
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            inside = list(ast.walk(node))
            _bind(node.name, names, isinstance(node, _FUNCTIONS) and _is_unfinished(node))
            names.calls[node.name] = _loaded(inside) - _stored(inside)
            names.assigned |= {n for g in inside if isinstance(g, ast.Global) for n in g.names}
        case ast.Import(names=aliases) | ast.ImportFrom(names=aliases):
            module = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for alias in aliases:
                names.imports[alias.asname or alias.name.partition(".")[0]] = module + alias.name
            names.import_lines.append(ast.unparse(node))
        case (
            ast.Subscript(value=owner, ctx=ast.Store() | ast.Del())
            | ast.Attribute(value=owner, ctx=ast.Store() | ast.Del())
            | ast.Expr(value=ast.Call(func=ast.Attribute(value=owner)))
        ):
            names.changed |= _root(owner)
        case ast.Call(func=ast.Attribute(attr="run_line_magic" | "run_cell_magic"), args=args):
            names.is_opaque |= not any(getattr(a, "value", "") == "matplotlib" for a in args)


def _bind(name: str, names: Names, is_left_blank: bool) -> None:
    names.assigned.add(name)
    names.constants.pop(name, None)
    names.calls.pop(name, None)
    (names.blank.add if is_left_blank else names.blank.discard)(name)


def _is_unfinished(function: ast.FunctionDef | ast.AsyncFunctionDef) -> bool:
    """Whether it still uses a blank, or ends as nbgrader's stub does."""
    match function.body[-1]:
        case ast.Raise(exc=ast.Call(func=ast.Name(id="NotImplementedError"))):
            return not any(isinstance(node, ast.Return) for node in ast.walk(function))
        case ast.Return(value=ast.Constant(value=value)) | ast.Expr(ast.Constant(value=value)):
            if value is ...:
                return True
    inside = _names_in(function.body)
    return bool(inside.blank & inside.read)


def _outside_functions(statement: ast.AST) -> Iterator[ast.AST]:
    """In the order in which they stand. A name that is given a constant comes with it."""
    waiting = [statement]
    while waiting:
        yield (node := waiting.pop())
        match node:
            case ast.Assign(targets=targets, value=ast.Constant()):
                waiting += [target for target in targets if not isinstance(target, ast.Name)]
            case _ if not isinstance(node, (*_DEFINITIONS, ast.Lambda, *_COMPREHENSIONS)):
                waiting += reversed(list(ast.iter_child_nodes(node)))


def _at_once(node: ast.AST) -> Iterable[ast.AST]:
    """A comprehension reads its names as it is met, and `x += 1` reads x."""
    if isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
        return [ast.Name(node.target.id, ast.Load())]
    return ast.walk(node) if isinstance(node, _COMPREHENSIONS) else [node]


def _loaded(nodes: Iterable[ast.AST]) -> set[str]:
    return {node.id for node in nodes if isinstance(node, ast.Name) and type(node.ctx) is ast.Load}


def _stored(nodes: Iterable[ast.AST]) -> set[str]:
    found = set()
    for node in nodes:
        match node:
            case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name):
                found.add(name)
            case ast.alias():
                found.add(node.asname or node.name.partition(".")[0])
            case ast.FunctionDef() | ast.ClassDef() | ast.ExceptHandler() if node.name:
                found.add(node.name)
    return found


def _root(node: ast.AST) -> set[str]:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return {node.id} if isinstance(node, ast.Name) else set()


def _without_magics(code: str) -> str:
    from IPython.core.inputtransformer2 import TransformerManager

    return TransformerManager().transform_cell(_PLAIN_MAGIC.sub("", code))
