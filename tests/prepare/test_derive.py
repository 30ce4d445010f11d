"""`derive`: expressions, bands and values copied between a subject's rows."""

import pytest

TABLE = """y,a,b,Weight (kg),sex,smokes,admitted,discharged
5,2,4,70,Male,1,2024-01-30,2024-02-02
3,-3,0,,Female,0,2023-12-31,2024-01-01
8,,9,50,female,,2024-03-01,
"""
VISITS = """site,pt,week,y
A,1,0,30
A,1,4,24
A,2,4,41
B,1,4,17
B,1,0,20
"""
BASELINE = {"x": {"value_of": "y", "where": {"column": "week", "equals": 0}, "by": ["site", "pt"]}}
AFTER = {"where": {"column": "week", "above": 0}}


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("a + b * 2 - 1", [9, -4, None]),
        ("-a ^ 2", [-4, -9, None]),
        ("2 ^ b ** 0.5 * 2 ^ -1", [2, 0.5, 4]),
        ("a ^ 0", [1, 1, None]),
        ("b / 2 / 2", [1, 0, 2.25]),
        ("`Weight (kg)` / 10", [7, None, 5]),
        ("MEAN(A, b)", [3, -1.5, 9]),
        ("median(a, b, 100)", [4, 0, 54.5]),
        ("min(a, b) + max(a, b)", [6, -3, 18]),
        ("sum(a, b)", [6, -3, None]),
        ("count(a, b, sex)", [3, 3, 2]),
        ("coalesce(a, b)", [2, -3, 9]),
        ("round(b / 7, 1) + floor(b / 7) + ceiling(b / 7)", [1.6, 0, 4.3]),
        ("log10(10 ^ abs(a)) + sqrt(b)", [4, 3, None]),
        ("a > 0", ["Yes", "No", None]),
        ("a > 0 or b > 5", ["Yes", "No", "Yes"]),
        ("a > 0 and b > 5", ["No", "No", None]),
        ("not a in (2, 7)", ["No", "Yes", None]),
        ("is_missing(a)", ["No", "No", "Yes"]),
        ("(a > 0) + (b > 0)", [2, 0, None]),
        ("if(sex == 'female', b, a)", [2, 0, 9]),
        ("if(smokes, 'Smoker', \"Doesn't\")", ["Smoker", "Doesn't", None]),
        ("if(b > 0, b, missing)", [4, None, 9]),
        ("if(b > 5, 'Other', sex)", ["Male", "Female", "Other"]),
        ("discharged - admitted", [3, 1, None]),
        ("admitted - 2024-01-01", [29, -1, 60]),
        ("admitted + 2 >= '2024-02-01'", ["Yes", "No", "Yes"]),
        ("year(admitted) * 100 + month(max(admitted, discharged))", [202402, 202301, 202403]),
        ("b + 20240101", [20240105, 20240101, 20240110]),
    ],
)
def test_expressions(study, expression, expected):
    assert study.save(main=TABLE).values(derive={"x": expression}) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("expression", "undefined"),
    [("a / b", 1), ("1 / (1 / b) + 2", 1), ("log(a) + log(b)", 1), ("exp(b * 99)", 1), ("if(b > 0, a / b, 0)", 0)],
)
def test_rows_without_an_answer_are_counted(study, expression, undefined):
    dataset = study.save(main=TABLE).dataset(derive={"x": expression})
    assert dataset.source.derived[0].undefined == undefined
    assert not dataset.frame["x"].abs().gt(1e300).any()


@pytest.mark.parametrize(
    ("expression", "said"),
    [
        ("a + smoke", "Did you mean 'smokes'? derive.x names it at character 5"),
        ("b * sex", "derive.x, at character 3 ('* sex'): 'sex' holds text"),
        ("sex == 'F'", "no row of 'sex' is 'F'"),
        ("sex == 2", "no row of 'sex' is '2'"),
        ("if(b, 1, 2)", "'b' is not a test"),
        ("if(a > 0, 1, 'none')", "'none' is text"),
        ("admitted + discharged", "cannot take these dates"),
        ("year(b)", "cannot take a number"),
        ("admitted > 2020", "a date is compared with a number"),
        ("a == missing", "is_missing"),
        ("x + 1", "computed from itself"),
        ("'a'", "names no column"),
        ({"cut": "sex", "at": 1}, "holds text"),
        ({"cut": "a", "at": [60, 40]}, "rising order"),
        ({"cut": "a", "at": [40, 60], "labels": ["Young", "Old"]}, "<40, 40 to <60, 60+"),
    ],
)
def test_mistakes(study, expression, said):
    assert said in study.save(main=TABLE).refusal(derive={"x": expression})


def test_a_column_may_use_earlier_ones_and_only_those_used_are_recorded(study):
    derive = {"big": "b > 3", "spare": "a * 2", "x": "if(big, b, 0) + big"}
    study.save(main=TABLE)
    assert study.values(derive=derive) == [5, 0, 10]
    assert [column.name for column in study.dataset(derive=derive).source.derived] == ["big", "x"]
    assert "Move 'big' above it" in study.refusal(derive=dict(reversed(derive.items())))
    assert "= if(big, b, 0) + big" in study.description(derive=derive)


@pytest.mark.parametrize("levels", [{0: "Low", 1: "High"}, {"No": "Low", "Yes": "High"}, {False: "Low", True: "High"}])
def test_a_derived_column_takes_settings_like_any_other(study, levels):
    settings = {"x": {"levels": {str(code): level for code, level in levels.items()}, "reference": "High"}}
    dataset = study.save(main=TABLE).dataset(derive={"x": "b > 3"}, variables=settings)
    assert (list(dataset.frame["x"]), dataset.variables["x"].reference) == (["High", "Low", "High"], "High")


def test_a_result_is_no_code_for_missing(study):
    assert study.save(main=TABLE).values(derive={"x": "b - 9"}, data={"missing": -9}) == [-5, -9, 0]


def test_a_coded_column_is_known_by_its_labels_and_its_codes(study):
    settings = {"variables": {"smokes": {"levels": {0: "Never", 1: "Daily"}}}}
    derive = {"x": "(smokes == 'Daily') + (smokes == 1) + smokes"}
    assert study.save(main=TABLE).values(derive=derive, **settings) == [3, 0, None]


def test_bands_begin_at_their_cut(study):
    study.save(main=TABLE)
    dataset = study.dataset(derive={"x": {"cut": "b", "at": [4, 9], "labels": ["Young", "Middle", "Old"]}})
    assert list(dataset.frame["x"]) == ["Middle", "Young", "Old"]
    assert (dataset.variables["x"].levels, dataset.variables["x"].ordered) == (("Young", "Middle", "Old"), True)
    assert study.values(derive={"x": {"cut": "a", "at": 2}}) == ["2+", "<2", None]
    assert study.values(derive={"x": {"cut": "admitted", "at": "2024-01-30", "labels": [1, 0]}}) == ["0", "1", "0"]


def test_a_code_in_a_source_is_queried_even_if_its_result_would_be_filtered_out(study):
    weights = [61, 75, 999, 82, 58, 999, 90, 67, 999, 71, 80]
    study.save(main="y,weight\n" + "".join(f"{3 + place * 7 % 5},{weight}\n" for place, weight in enumerate(weights)))
    sections = {"derive": {"half": "weight / 2", "x": "half + 1"}, "data": {"where": {"column": "x", "below": 100}}}
    message = study.refusal(**sections)
    assert message.startswith("main.csv: column 'weight', row 4 (and 2 more): '999'")
    assert len(study.values(**sections, variables={"weight": {"missing": 999}})) == 8


def test_value_of_reaches_rows_that_where_then_drops(study):
    assert study.save(main=VISITS).values(derive=BASELINE, data=AFTER) == [30, None, 20]


def test_value_of_refuses_two_answers(study):
    message = study.save(main=VISITS).refusal(derive={"x": {**BASELINE["x"], "by": "pt"}}, data=AFTER)
    assert "row 6 gives derive.x a second, different value of 'y' for the same pt" in message


def test_a_bad_baseline_fails_the_site_that_uses_it(study):
    first, second = study.save(main=VISITS.replace("20", "n/k")).parts(
        derive=BASELINE, data={**AFTER, "split_by": "site"}
    )
    assert first.dataset is not None
    assert "column 'y', row 6" in str(second.error)


@pytest.mark.parametrize(
    ("later", "earlier", "is_change"),
    [
        ("depth_after", "depth_before", True),
        ("sbpWeek12", "sbpWeek0", True),
        ("score", "baseline", True),
        ("depth_before", "depth_after", False),
        ("systolic", "diastolic", False),
        ("final_weight", "baseline_age", False),
    ],
)
def test_a_change_score_is_known_by_its_names(study, later, earlier, is_change):
    study.save(main=f"x,{later},{earlier}\n1,5 mm,3 mm\n2,4 mm,9 mm\n")
    units = {name: {"unit": "mm"} for name in (later, earlier)}
    dataset = study.dataset(derive={"y": f"{later} - {earlier}"}, variables=units)
    assert dataset.source.derived[0].difference_of == (later, earlier)
    assert dataset.variables["y"].change_of == ((later, earlier) if is_change else None)
    assert dataset.variables["y"].unit == "mm"


def test_a_definition_shows_no_identifier(study):
    dataset = study.save(main="y,mrn\n1,Q77\n3,Q8\n").dataset(derive={"x": "mrn in ('Q77', 'Q9')"})
    assert dataset.source.derived[0].definition == "mrn in (…, …)"
