"""The tables as CSV at full precision, cut from the content of results.json."""

import csv
import io
from collections.abc import Iterator, Mapping
from typing import Any

Row = dict[str, Any]

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


def csv_tables(content: Mapping[str, Any]) -> dict[str, bytes]:
    relations = content["effects"]
    tables: dict[str, list[Row]] = {
        "coefficients": content["coefficients"],
        "fit": [content["fit"]],
        "anova": content["anova"],
        "effects": [effect for relation in relations for effect in relation["effects"]],
        "crude_effects": [effect for relation in relations for effect in relation["crude"]],
        "adjusted_means": [{"predictor": item["predictor"], **mean} for item in relations for mean in item["means"]],
        "pairwise_differences": [pair for relation in relations for pair in relation["pairs"]],
        "predictions": content["predictions"],
        "compare": _compared(content["compare"]) if content["compare"] else [],
        "collinearity": content["collinearity"],
        "tests": [{"test": name, **test} for name, test in content["tests"].items()],
        "checks": [
            {"check": name, "verdict": check["verdict"], "reason": check["reason"]}
            for name, check in content["checks"].items()
        ],
        "descriptives": list(_descriptives(content["descriptives"])),
        "correlations": content["correlations"],
        "missing": [{"variable": name, "missing": count} for name, count in content["rows"]["missing"].items()],
    }
    return {f"tables/{name}.csv": _csv(rows) for name, rows in tables.items() if rows}


def _compared(compared: Row) -> list[Row]:
    models = [{"name": "main", "predictors": None, "fit": compared["main"]}, *compared["models"]]
    return [{"rows": compared["rows"], **model} for model in models]


def _descriptives(groups: list[Row]) -> Iterator[Row]:
    for group in groups:
        for name, spread in group["numeric"].items():
            yield {"group": group["level"], "variable": name, "level": None, "n": group["n"], **spread}
        for name, counts in group["counts"].items():
            yield from (
                {"group": group["level"], "variable": name, "level": level, "n": n} for level, n in counts.items()
            )


def _csv(rows: list[Row]) -> bytes:
    flat = [dict(_cells(row, "")) for row in rows]
    names = list(dict.fromkeys(name for row in flat for name in row))
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(_inert, names))
    writer.writerows([_inert(row.get(name)) for name in names] for row in flat)
    # The byte order mark makes Excel read UTF-8.
    return text.getvalue().encode("utf-8-sig")


def _cells(row: Row, prefix: str) -> Iterator[tuple[str, Any]]:
    for key, value in row.items():
        if isinstance(value, dict):
            yield from _cells(value, f"{prefix}{key}_")
        else:
            yield prefix + key, ", ".join(map(str, value)) if isinstance(value, list) else value


def _inert(cell: Any) -> Any:
    """A spreadsheet would run text that looks like a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip(" ").startswith(FORMULA_STARTS) else cell
