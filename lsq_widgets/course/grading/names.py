"""Which names a cell sets and reads, found without running it."""

import ast
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from IPython.core.inputtransformer2 import TransformerManager

_LONGEST_CELL = 100_000
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_OWN_SCOPES = (*_DEFINITIONS, ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


@dataclass(frozen=True)
class Names:
    """`changed` are altered in place, as by `x[0] = 1` or `x.append(1)`."""

    assigned: frozenset[str]
    changed: frozenset[str]
    imported: frozenset[str]
    read: frozenset[str]
    module_imports: str
    constants: dict[str, object]

    @property
    def bound(self) -> frozenset[str]:
        return self.assigned | self.imported


@lru_cache(maxsize=256)
def names_in(code: str) -> Names:
    tree = _parse(code)
    assigned, changed, imported, modules, constants = set(), set(), set(), [], {}
    for node in _top_level(tree):
        match node:
            case ast.Name(id=name, ctx=ast.Store() | ast.Del()):
                assigned.add(name)
            case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name):
                assigned.add(name)
            case ast.ClassDef(name=name):
                assigned.add(name)
            case ast.Import(names=aliases) | ast.ImportFrom(names=aliases):
                imported |= {alias.asname or alias.name.partition(".")[0] for alias in aliases}
                modules += [ast.unparse(node)] if isinstance(node, ast.Import) else []
            case ast.Subscript(value=owner, ctx=ast.Store() | ast.Del()):
                changed |= _root(owner)
            case ast.Attribute(value=owner, ctx=ast.Store() | ast.Del()):
                changed |= _root(owner)
            case ast.Expr(value=ast.Call(func=ast.Attribute(value=owner))):
                changed |= _root(owner)
            case ast.Assign(targets=[ast.Name(id=name)], value=value):
                constants[name] = _short_constant(value)
    read = {n.id for n in ast.walk(tree) if isinstance(n, ast.Name) and type(n.ctx) is ast.Load}
    return Names(
        frozenset(assigned),
        frozenset(changed),
        frozenset(imported),
        frozenset(read),
        "\n".join(modules),
        constants,
    )


def _short_constant(node: ast.AST) -> object:
    value = node.value if isinstance(node, ast.Constant) else None
    return None if isinstance(value, int) and value.bit_length() > 256 else value


def _parse(code: str) -> ast.AST:
    body = code.partition("\n")[2] if code.lstrip().startswith("%%") else code
    for transform in (str, _without_magics):
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse(transform(body[:_LONGEST_CELL]))
        except Exception:  # A cell may fail to parse in many ways, and then it sets no names.
            continue
    return ast.Module([], [])


def _without_magics(code: str) -> str:
    return TransformerManager().transform_cell(code)


def _top_level(tree: ast.AST) -> Iterator[ast.AST]:
    waiting = [tree]
    while waiting:
        yield (node := waiting.pop())
        if not isinstance(node, _OWN_SCOPES):
            waiting += reversed(list(ast.iter_child_nodes(node)))


def _root(node: ast.AST) -> set[str]:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return {node.id} if isinstance(node, ast.Name) else set()
