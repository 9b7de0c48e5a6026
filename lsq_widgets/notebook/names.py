"""Which names a cell sets and reads. The grader, Hand in and publishing all use this."""

import ast
import re
import warnings
from dataclasses import dataclass, field
from functools import lru_cache

_LONGEST_CELL = 100_000
_BLANKS = (..., "...")
# These magics run the Python that follows them as it stands.
_PLAIN_MAGIC = re.compile(r"\A\s*%%(?:time|capture|prun)\b.*|(?<![^\s])%time +(?=\w)")
_OPAQUE = {"exec", "eval", "globals", "locals", "vars", "*"}


@dataclass
class Names:
    """`changed` are altered in place, as by `x[0] = 1`, and `blank` are left holding `...`.

    `read` are named anywhere. `needed` must have a value before the cell starts, and `calls` has
    those that each of its functions needs when it is called. `imports` gives each imported name
    in full. A cell that `is_opaque` may set or read names that cannot be seen.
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
    # Python 3.14 does not evaluate annotations, so the names in them need no value.
    for node in ast.walk(tree or ast.Pass()):
        vars(node).update(annotation=None, returns=None)
    try:
        return _names_in(tree.body) if tree else Names(is_readable=False)
    except RecursionError:
        return Names(is_opaque=True)


def _names_in(statements: list[ast.stmt]) -> Names:
    names = Names()
    for statement in statements:
        before, reads = names.bound, set[str]()
        waiting: list[ast.AST] = [statement]
        while waiting:
            waiting += reversed(_record(waiting.pop(), names, reads))
        # A loop or an `if` may set a name and then read it.
        known = names.bound if hasattr(statement, "body") else before
        names.needed |= with_calls(reads, names.calls) - known
        names.read |= names.needed | _loaded(statement)
    names.is_opaque |= bool(_OPAQUE & (names.read | names.imports.keys()))
    return names


def with_calls(names: set[str], calls: dict[str, set[str]]) -> set[str]:
    """`names`, and all that the functions among them need."""
    found = set(names)
    while more := {needed for name in found for needed in calls.get(name, ())} - found:
        found |= more
    return found


def _record(node: ast.AST, names: Names, reads: set[str]) -> list[ast.AST]:
    """Note what one node sets, and what it `reads` at once. Gives the nodes to look at next."""
    match node:
        case ast.Assign(targets=targets, value=ast.Constant(value=value)):
            for target in targets:
                if isinstance(target, ast.Name):
                    is_huge = isinstance(value, int) and value.bit_length() > 256
                    _bind(target.id, names, value in _BLANKS)
                    names.constants[target.id] = None if is_huge else value
            return [target for target in targets if not isinstance(target, ast.Name)]
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            _bind(node.name, names, not isinstance(node, ast.ClassDef) and _is_unfinished(node))
            names.calls[node.name] = _from_outside(node)
            names.assigned |= {
                n for g in ast.walk(node) if isinstance(g, ast.Global) for n in g.names
            }
            return []
        case ast.Lambda():
            return []
        case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
            reads |= _from_outside(node)
            return []
        case ast.Name(id=name, ctx=ast.Load()) | ast.AugAssign(target=ast.Name(id=name)):
            reads.add(name)
        case (
            ast.Name(id=name, ctx=ast.Store() | ast.Del())
            | ast.ExceptHandler(name=str(name))
            | ast.MatchAs(name=str(name))
        ):
            _bind(name, names, False)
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
            while isinstance(owner, ast.Attribute | ast.Subscript):
                owner = owner.value
            if isinstance(owner, ast.Name):
                names.changed.add(owner.id)
        case ast.Call(func=ast.Attribute(attr="run_line_magic" | "run_cell_magic"), args=args):
            names.is_opaque |= not any(getattr(a, "value", "") == "matplotlib" for a in args)
    return list(ast.iter_child_nodes(node))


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


def _loaded(tree: ast.AST) -> set[str]:
    return {n.id for n in ast.walk(tree) if isinstance(n, ast.Name) and type(n.ctx) is ast.Load}


def _from_outside(scope: ast.AST) -> set[str]:
    """The names that a function, a class or a comprehension reads and does not set itself."""
    found = _loaded(scope)
    for node in ast.walk(scope):
        match node:
            case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name):
                found.discard(name)
            case ast.alias():
                found.discard(node.asname or node.name.partition(".")[0])
            case ast.FunctionDef() | ast.ClassDef() | ast.ExceptHandler():
                found.discard(node.name)
    return found


def _without_magics(code: str) -> str:
    from IPython.core.inputtransformer2 import TransformerManager

    return TransformerManager().transform_cell(_PLAIN_MAGIC.sub("", code))
