"""The tables as CSV at full precision, cut from the content of results.json."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping
from math import isnan
from typing import Any

from report_pipeline.records.prediction import Scores

Record = dict[str, Any]

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")
MEASURED = ("estimate", "ci_low", "ci_high")


def csv_tables(content: Mapping[str, Any]) -> dict[str, bytes]:
    relations, survival = content["effects"], content["survival"]
    missing = content["rows"]["missing"] | {column["name"]: column["missing"] for column in content["described"]}
    tables: dict[str, list[Record]] = {
        "coefficients": content["coefficients"],
        "fit": [content["fit"]],
        "anova": content["anova"],
        "effects": _effects(relations),
        "crude_effects": [effect for relation in relations for effect in relation["crude"]],
        "adjusted_means": [{"predictor": item["predictor"], **mean} for item in relations for mean in item["means"]],
        "pairwise_differences": [pair for relation in relations for pair in relation["pairs"]],
        "funnel": [
            {"predictor": funnel["predictor"], **level, "overall_mean": funnel["overall_mean"]}
            for funnel in content["funnels"]
            for level in funnel["levels"]
        ],
        "over_time": content["over_time"]["periods"] if content["over_time"] else [],
        "survival": [{"horizon": survival["horizon"], **group} for group in survival["groups"]] if survival else [],
        "predictions": content["predictions"],
        "equation": list(map(_equation_term, content["equation"]["terms"])) if content["equation"] else [],
        "calibration": list(content["external_validation"]["groups"]) if content["external_validation"] else [],
        "primary": [content["primary"]] if content["primary"] else [],
        "compare": _compared(content["compare"]) if content["compare"] else [],
        "compare_effects": list(_compared_effects(content["compare"])) if content["compare"] else [],
        "secondary_outcomes": list(_extra_effects(content["secondary_outcomes"])),
        "sensitivity": list(_extra_effects(content["sensitivity"])),
        "subgroups": list(_subgroup_effects(content["subgroups"])),
        "arms": list(map(_arm, content["arms"])),
        "baseline": list(_descriptives([arm["baseline"] for arm in content["arms"]])),
        "attendance": list(_attendance(content["attendance"])) if content["attendance"] else [],
        "exclusions": content["rows"]["exclusions"],
        "collinearity": content["collinearity"],
        "tests": [{"test": name, **test} for name, test in content["tests"].items() if test],
        "checks": [
            {"check": name, "verdict": check["verdict"], "reason": check["reason"]}
            for name, check in content["checks"].items()
            if check
        ],
        "descriptives": list(_descriptives(content["descriptives"])),
        "correlations": content["correlations"],
        "missing": [{"variable": name, "missing": count} for name, count in missing.items()],
    }
    return csv_files(tables)


def csv_files(tables: Mapping[str, list[Record]]) -> dict[str, bytes]:
    return {f"tables/{name}.csv": _csv(rows) for name, rows in tables.items() if rows}


def _compared(compared: Record) -> list[Record]:
    models = [{"name": "main", "predictors": None, "fit": compared["main"]}, *compared["models"]]
    kept = ("name", "predictors", "fit", "nested", "nested_reported")
    return [{"rows": compared["rows"], **{key: model[key] for key in kept if key in model}} for model in models]


def _equation_term(term: Record) -> Record:
    return {"term": " * ".join(map(_factor, term["factors"])) or "1", "coefficient": term["coefficient"]}


def _factor(factor: Record) -> str:
    if factor["level"] is not None:
        return f"{factor['column']}[{factor['level']}]"
    base = f"log({factor['column']})" if factor["log"] else factor["column"]
    base = f"({base} {-factor['shift']:+.15g})" if factor["shift"] else base
    base = f"max({base}, 0)" if factor["truncated"] else base
    return base if factor["power"] == 1 else f"{base}^{factor['power']}"


def scored_csv(scores: Scores) -> bytes:
    """Each new subject's prediction, or the reason why there is none."""
    columns: dict[str, Any] = {name: _with_blanks(values) for name, values in scores.figures.items()}
    columns["extrapolation"] = scores.extrapolation.tolist()
    computed, blank = zip(*columns.values(), strict=True), (None,) * len(columns)
    standing = map(_with_blanks, scores.standing.values())
    subjects = zip(*scores.kept.values(), computed, zip(scores.problems, *standing, strict=True), strict=True)
    rows = ((*kept, *(blank if last[0] else figures), *last) for *kept, figures, last in subjects)
    return _written([*scores.kept, *columns, "problem", *scores.standing], rows)


def _with_blanks(values: Any) -> list[float | None]:
    return [None if isnan(value) else value for value in values.tolist()]


def _effects(relations: list[Record]) -> list[Record]:
    return [effect for relation in relations for effect in relation["effects"]]


def _analysis(about: Record, effects: list[Record], primary: Record | None) -> list[Record]:
    """A row for each effect of a further analysis, or one row if it has none. The primary one need not be planned."""
    listed = effects if primary is None or primary in effects else [primary, *effects]
    return [{**about, "primary": effect == primary, **effect} for effect in listed] or [about]


def _compared_effects(compared: Record) -> Iterator[Record]:
    main = {"name": "main", "effects": compared["main_effects"], "primary": compared["main_primary"]}
    for model in (main, *compared["models"]):
        trends = {relation["predictor"]: relation["trend"] or {} for relation in model["effects"]}
        rows = _analysis(
            {"model": model["name"], "rows": compared["rows"]}, _effects(model["effects"]), model["primary"]
        )
        yield from ({**row, "trend": trends[row["predictor"]]} for row in rows if trends)
    yield from ({"model": name, "error": error} for name, error in compared["failed"].items())


def _extra_effects(extras: list[Record]) -> Iterator[Record]:
    for extra in extras:
        about = {key: extra[key] for key in ("name", "verdict", "error")}
        about |= {"analysis_p_value": extra["p_value"], "analysis_holm_p_value": extra["adjusted_p"]}
        about |= {} if extra["error"] else {"rows": extra["rows"]["used"]}
        yield from _analysis(about, _effects(extra.get("effects", [])), extra.get("primary"))


def _subgroup_effects(subgroups: list[Record]) -> Iterator[Record]:
    for groups in subgroups:
        if groups["error"]:
            yield {"name": groups["name"], "error": groups["error"]}
        tests = {key: groups[key] or {} for key in ("interaction", "primary_interaction")}
        for level in groups["levels"]:
            about = {"name": groups["name"], "level": level["name"], "rows": level["rows"]["used"]}
            yield from (row | tests for row in _analysis(about, level["effects"], level["primary"]))


def _attendance(attendance: Record) -> Iterator[Record]:
    for visit in attendance["visits"]:
        for group, seen in zip(attendance["groups"] or [None], visit["seen"], strict=True):
            yield {
                "time": attendance["time"],
                "value": visit["value"],
                "until": visit["until"],
                "group": group,
                "seen": seen,
            }


def _arm(arm: Record) -> Record:
    baseline = arm["baseline"]
    return {
        "arm": baseline["level"],
        "randomised": baseline["n"],
        "eligible": arm["eligible"],
        "analysed": arm["analysed"],
    }


def _descriptives(groups: list[Record]) -> Iterator[Record]:
    for group in groups:
        for name, spread in group["numeric"].items():
            yield {"group": group["level"], "variable": name, "level": None, "n": group["n"], **spread}
        for name, counts in group["counts"].items():
            for level, n in counts.items():
                yield {
                    "group": group["level"],
                    "variable": name,
                    "level": level,
                    "n": n,
                    "share": group["shares"][name][level],
                    **({"withheld": group["withheld"]} if n is None else {}),
                }


def _csv(rows: list[Record]) -> bytes:
    flat = [dict(_cells(row, "")) for row in rows]
    names = list(dict.fromkeys(name for row in flat for name in row))
    return _written(names, ([row.get(name) for name in names] for row in flat))


def _written(names: list[str], rows: Iterable[Iterable[Any]]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(_inert, names))
    writer.writerows(map(_inert, row) for row in rows)
    # The byte order mark makes Excel read UTF-8.
    return text.getvalue().encode("utf-8-sig")


def _cells(row: Record, prefix: str) -> Iterator[tuple[str, Any]]:
    for key, value in row.items():
        if isinstance(value, dict):
            yield from _cells(value, f"{prefix}{key}_")
        elif key == "measures":
            for measure in value:
                yield from _cells({name: measure[name] for name in MEASURED}, f"{prefix}{measure['name']}_")
        else:
            yield prefix + key, ", ".join(map(str, value)) if isinstance(value, list) else value


def _inert(cell: Any) -> Any:
    """A spreadsheet would run text that looks like a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip(" ").startswith(FORMULA_STARTS) else cell
