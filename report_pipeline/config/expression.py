"""The closed grammar of `derive` expressions. Text becomes a list of steps, and nothing is run as code."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from math import inf, isfinite
from typing import Literal

from report_pipeline.errors import suggestion

MOST_CHARACTERS = 2000
MOST_DEPTH = 30

# The fewest and the most arguments.
FUNCTIONS: dict[str, tuple[int, float]] = {
    **dict.fromkeys(("abs", "sqrt", "exp", "log", "log2", "log10", "floor", "ceiling"), (1, 1)),
    **dict.fromkeys(("year", "month", "is_missing"), (1, 1)),
    **dict.fromkeys(("mean", "median", "min", "max", "sum", "count", "coalesce"), (2, inf)),
    "round": (1, 2),
    "if": (3, 3),
}
SYNONYMS = {"**": "^", "=": "==", "<>": "!=", "ln": "log", "ceil": "ceiling", "ifelse": "if", "average": "mean"}
COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
TOKEN = re.compile(
    r"""(?P<date>\d{4}-\d\d-\d\d\b)|(?P<number>([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?)|(?P<name>[^\W\d][\w.]*)"""
    r"""|(?P<column>`([^`]|``)+`)|(?P<text>'([^']|'')*'|"([^"]|"")*")|(?P<symbol>\*\*|[<>=!]=|<>|[-+*/^<>=(),])|\S"""
)
MEANT = {"&": "and", "|": "or", "!": "not", "×": "*", "÷": "/", "−": "-", "–": "-", "≥": ">=", "≤": "<=", "≠": "!="}
QUOTING = "A column name with spaces or symbols goes in backticks, as in `Weight (kg)`."
CONDITIONAL = "Write a conditional as if(test, value, otherwise)."


@dataclass(frozen=True)
class Step:
    """A value, or an operation on the `arity` values before it."""

    kind: Literal["number", "text", "column", "missing", "operation"]
    text: str
    start: int
    end: int
    arity: int = 0


@lru_cache(maxsize=256)
def parse(expression: str) -> tuple[Step, ...]:
    """The steps in postfix order. A ValueError gives the place of a mistake and a remedy."""
    if len(expression) > MOST_CHARACTERS:
        raise ValueError(f"over the limit of {MOST_CHARACTERS:,} characters. Derive it in several columns.")
    return _Parser(expression).whole()


def place_in(expression: str, start: int) -> str:
    if rest := " ".join(expression[start:].split()):
        return f"at character {start + 1} ('{rest[:20]}{'…' if len(rest) > 20 else ''}')"
    return "at the end"


class _Parser:
    """Recursive descent, from the loosest operator to the tightest."""

    def __init__(self, expression: str) -> None:
        self._expression = expression
        self._tokens = list(TOKEN.finditer(expression))[::-1]
        self._steps: list[Step] = []
        self._depth = 0

    def whole(self) -> tuple[Step, ...]:
        self._either()
        if self._tokens:
            raise self._unexpected("an operator")
        return tuple(self._steps)

    def _either(self) -> None:
        self._chain(("or",), lambda: self._chain(("and",), self._negation))

    def _negation(self) -> None:
        if token := self._take("not"):
            self._nested(self._negation)
            self._operation(token, 1)
            return
        self._sum()
        if token := self._take(*COMPARISONS):
            self._sum()
            self._operation(token, 2)
        elif token := self._take("in"):
            self._operation(token, 1 + self._arguments())
        if self._next in COMPARISONS:
            raise self._error("comparisons cannot be chained. Join them with and, as in age >= 18 and age < 65.")

    def _sum(self) -> None:
        self._chain(("+", "-"), lambda: self._chain(("*", "/"), self._power))

    def _power(self) -> None:
        if token := self._take("-", "+"):
            self._nested(self._power)
            self._operation(token, 1)
            return
        self._value()
        if token := self._take("^"):
            self._nested(self._power)
            self._operation(token, 2)

    def _value(self) -> None:
        if self._take("("):
            self._nested(self._either)
            self._close()
            return
        if not self._tokens or self._tokens[-1].lastgroup in (None, "symbol") or self._next in ("and", "or", "not"):
            raise self._unexpected("a number, a column or a bracket")
        word, token = self._next, self._tokens.pop()
        text, group = token[0], token.lastgroup
        if group == "name" and self._next == "(":
            self._call(word, token)
            return
        if group == "number" and not isfinite(float(text)):
            raise self._error("the number is too large. Change the unit.", token)
        if group in ("column", "text"):
            text = text[1:-1].replace(text[0] * 2, text[0])
        if group == "number":
            self._steps.append(Step("number", text, *token.span()))
        elif group in ("text", "date") or word in ("true", "false"):
            self._steps.append(Step("text", text, *token.span()))
        else:
            self._steps.append(Step("missing" if word == "missing" else "column", text, *token.span()))

    def _call(self, name: str, token: re.Match[str]) -> None:
        if name not in FUNCTIONS:
            hint = suggestion(name, FUNCTIONS, len(FUNCTIONS))
            raise self._error(f"there is no function '{token[0]}'. {hint} {QUOTING}", token)
        count, (fewest, most) = self._arguments(), FUNCTIONS[name]
        if not fewest <= count <= most:
            wanted = f"{fewest} or more" if most == inf else " or ".join(map(str, sorted({fewest, most})))
            remedy = CONDITIONAL if name == "if" else "Its arguments are values of one row, with commas between."
            raise self._error(f"{name} has {count} in its brackets, but takes {wanted}. {remedy}", token)
        self._operation(token, count)

    def _arguments(self) -> int:
        if not self._take("("):
            raise self._unexpected("a list in brackets, as in (1, 2)")
        count = 0
        while not count or self._take(","):
            self._nested(self._either)
            count += 1
        self._close()
        return count

    def _close(self) -> None:
        if not self._tokens:
            raise self._error("a bracket is not closed. Add ')'; inside YAML's { }, put the expression in quotes.")
        if not self._take(")"):
            raise self._unexpected("an operator or ')'")

    def _chain(self, operators: tuple[str, ...], operand: Callable[[], None]) -> None:
        operand()
        while token := self._take(*operators):
            operand()
            self._operation(token, 2)

    def _nested(self, part: Callable[[], None]) -> None:
        self._depth += 1
        if self._depth > MOST_DEPTH:
            raise self._error(f"nested more than {MOST_DEPTH} deep. Derive it in several columns.")
        part()
        self._depth -= 1

    @property
    def _next(self) -> str:
        return _word(self._tokens[-1]) if self._tokens else ""

    def _take(self, *words: str) -> re.Match[str] | None:
        return self._tokens.pop() if self._next in words else None

    def _operation(self, token: re.Match[str], arity: int) -> None:
        self._steps.append(Step("operation", _word(token), *token.span(), arity))

    def _unexpected(self, wanted: str) -> ValueError:
        found = self._next
        if found in MEANT:
            hint = f"Did you mean '{MEANT[found]}'?"
        elif found in ("`", "'", '"'):
            hint = "Close the quotation."
        elif {"if", "then", "else", "?"} & set(map(_word, self._tokens)):
            hint = CONDITIONAL
        else:
            hints = {"": "Complete the expression.", ")": "Check the brackets.", ",": "Write decimals with a point."}
            hint = hints.get(found, f"Write a product with *, and text in straight quotes. {QUOTING}")
        return self._error(f"expected {wanted}. {hint}")

    def _error(self, message: str, token: re.Match[str] | None = None) -> ValueError:
        if not token and self._tokens:
            token = self._tokens[-1]
        start = token.start() if token else len(self._expression)
        return ValueError(f"{place_in(self._expression, start)}: {message}")


def _word(token: re.Match[str]) -> str:
    return SYNONYMS.get(token[0].lower(), token[0].lower())
