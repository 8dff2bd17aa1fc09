"""Design formulas in R's notation. They are parsed and never evaluated."""

import ast
import re
from collections.abc import Callable
from itertools import product

from interloom.model.errors import InputError

Term = tuple[str, ...]
_VARIABLE = re.compile(r"(?:(?:as\.)?(factor|numeric|C)\(\s*)?(?:`([^`]+)`|([^\W\d][\w.]*))(?(1)\s*\))")
_MOST_VARIABLES, _MOST_TERMS = 100, 200


def parse(formula: str, column: Callable[[str], str]) -> tuple[list[Term], dict[str, str]]:
    """The terms beside the intercept, lowest order first, and the variables declared as "factor" or "numeric".

    ``column`` checks a variable's name and gives its true spelling.

    >>> parse("~ pair + a * factor(b)", str)
    ([('pair',), ('a',), ('b',), ('a', 'b')], {'b': 'factor'})
    """
    refusal = InputError(
        f'The formula "{formula[:100]}" cannot be read. Join columns of the sample sheet with + : * or /, '
        'as in "~ batch + factor(dose) * `cell line`".'
    )
    names: list[str] = []
    kinds: dict[str, str] = {}

    def placeholder(found: re.Match[str]) -> str:
        if found.string[found.end() :].lstrip().startswith("("):
            raise refusal
        names.append(column(found[2] or found[3]))
        if found[1]:
            kinds[names[-1]] = "numeric" if found[1] == "numeric" else "factor"
        return f" v{len(names) - 1} "

    def crossed(left: list[Term], right: list[Term]) -> list[Term]:
        return [tuple(sorted({*a, *b}, key=names.index)) for a, b in product(left, right)]

    def terms(node: ast.expr) -> list[Term]:
        match node:
            case ast.Name(id=name):
                return [(names[int(name[1:])],)]
            case ast.Constant(value=0 | 1) | ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=1)):
                return []
            case ast.BinOp(op=ast.Add() | ast.Sub() | ast.Mult() | ast.Div() | ast.Pow()):
                left, right = terms(node.left), terms(node.right)
                found = {
                    ast.Add: left + right,
                    ast.Sub: [term for term in left if term not in right],
                    ast.Mult: left + right + crossed(left, right),
                    ast.Div: left + crossed([sum(left, ())], right),
                    ast.Pow: crossed(left, right),
                }[type(node.op)]
                if len(found) > _MOST_TERMS:
                    raise InputError(f"The formula has over {_MOST_TERMS} terms, the limit.")
                return list(dict.fromkeys(found))
        raise refusal

    text = _VARIABLE.sub(placeholder, formula.strip().removeprefix("~"))
    if len(text) > 10 * _MOST_VARIABLES or not re.fullmatch(r"(?: v\d+ |[-+*/:()01\s])+", text) or "**" in text:
        raise refusal
    try:  # Python's power binds as tightly as R's colon.
        tree = ast.parse(" ".join(text.replace(":", "**").split()), mode="eval")
    except SyntaxError:
        raise refusal from None
    return sorted(terms(tree.body), key=len), kinds
