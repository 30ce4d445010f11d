"""The grammar refuses whatever is outside it, with the place and a remedy."""

import random
import re

import pandas as pd
import pytest

from report_pipeline.config.expression import FUNCTIONS, MOST_CHARACTERS, MOST_DEPTH, parse
from report_pipeline.config.load import validated
from report_pipeline.config.schema import Study
from report_pipeline.data.load import dataset_from_frame
from report_pipeline.errors import PipelineError

FRAME = pd.DataFrame(
    {
        "y": [3.0, 8, 4, 9],
        "a": [1.5, None, 0, -2],
        "b": [1, 0, 1, None],
        "g": ["Low", "High", None, "Low"],
        "d": pd.to_datetime(["2024-01-05", None, "1999-12-31", "2030-06-01"]),
    }
)
VALUES = ["a", "b", "g", "d", "`a`", "0", "2", "1e308", "'Low'", "''", "2024-01-05", "missing", "true"]
OPERATORS = ["+", "-", "*", "/", "^", "==", "!=", "<", ">=", "and", "or"]
DEBRIS = [*"()(),,'\"`.;[]{}\\%@#\0\né²٣", "not", "in", "if", "__import__", "lambda", "1e999", "9999-99-99"]


@pytest.mark.parametrize(
    ("expression", "said"),
    [
        ("weight / (height", "at the end: a bracket is not closed"),
        ("weight /", "at the end: expected a number"),
        ("a + * b", "at character 5 ('* b')"),
        ("sqr(a)", "Did you mean 'sqrt'?"),
        ("mean(a)", "takes 2 or more"),
        ("18 <= age < 65", "at character 11 ('< 65'): comparisons cannot be chained"),
        ("a > 1 && b > 2", "Did you mean 'and'?"),
        ("1 if a else 2", "if(test, value, otherwise)"),
        ("body weight / 2", "backticks"),
        ("a * 0,5", "decimals with a point"),
        ("g == 'Low", "Close the quotation"),
        ("__import__('os').getcwd()", "there is no function '__import__'"),
        ("(" * (MOST_DEPTH + 1) + "a" + ")" * (MOST_DEPTH + 1), "nested more than 30 deep"),
        ("-" * 1000 + "a", "nested more than 30 deep"),
        ("a+" * MOST_CHARACTERS, "over the limit of 2,000 characters"),
    ],
    ids=lambda text: text[:20],
)
def test_a_mistake_has_a_place_and_a_remedy(expression, said):
    with pytest.raises(ValueError, match=re.escape(said)):
        parse(expression)


def derived(expression):
    study = validated(Study, {"derive": {"x": expression}, "model": {"outcome": "y", "predictors": "x"}}, "config")
    return dataset_from_frame(FRAME, study).frame["x"]


def test_the_longest_and_the_deepest_expressions_work():
    assert derived("a" + "+a" * (MOST_CHARACTERS // 2 - 1)).iloc[0] == 1500
    assert derived("abs(" * MOST_DEPTH + "a" + ")" * MOST_DEPTH).iloc[3] == 2


def tokens(rng, depth):
    if not depth or rng.random() < 0.2:
        return [rng.choice(VALUES)]
    if rng.random() < 0.5:
        return ["(", *tokens(rng, depth - 1), rng.choice(OPERATORS), *tokens(rng, depth - 1), ")"]
    name = rng.choice(list(FUNCTIONS))
    arguments = [token for _ in range(FUNCTIONS[name][0]) for token in (",", *tokens(rng, depth - 1))]
    return [name, "(", *arguments[1:], ")"]


def fuzzed(rng):
    words = tokens(rng, rng.randint(1, 3))
    for _ in range(rng.choice([0, 0, 1, 3])):
        place = rng.randrange(len(words))
        words[place : place + rng.randint(0, 1)] = [rng.choice(DEBRIS + OPERATORS)]
    return rng.choice([" ", " ", ""]).join(words)


def test_any_text_gives_a_finite_column_or_a_plain_refusal():
    rng, computed = random.Random(1), 0
    for _ in range(1500):
        expression = fuzzed(rng)
        try:
            column = derived(expression)
        except PipelineError:
            continue
        assert len(column) == len(FRAME), expression
        assert column.dtype == "category" or not column.abs().eq(float("inf")).any(), expression
        computed += 1
    assert computed > 100
