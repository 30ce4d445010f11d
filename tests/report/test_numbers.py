import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from report_pipeline.render.text import numbers


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (numbers.to_precision(4.9312, 0.4), "4.9"),
        (numbers.to_precision(-0.0004, 0.4), "−0.0004"),
        (numbers.to_precision(-0.0, 0.4), "0"),
        (numbers.to_precision(1234567.8, 2000), "1,234,568"),
        (numbers.to_precision(1.234e-9, 1e-10), "1.23 × 10⁻⁹"),
        (numbers.to_precision(9.996e12, 1e11), "1.00 × 10¹³"),
        (numbers.significant(3316.43817, 6), "3316.44"),
        (numbers.significant(float("nan")), "–"),
        (numbers.below_one(0.9999937), "0.999994"),
        (numbers.p_value(0.0), "< 0.001"),
        (numbers.p_value(0.04996), "< 0.05"),
        (numbers.p_value(0.0496), "0.0496"),
        (numbers.p_value(1.0), "> 0.99"),
        (numbers.percent(0.00001), "under 0.1%"),
        (numbers.percent(0.9996), "over 99.9%"),
        (numbers.with_unit(1, None, "copies"), "1.0 copies"),
        (numbers.with_unit(1.24, 4, "years"), "1.2 years"),
    ],
)
def test_format(text, expected):
    assert text.replace("\u00a0", " ") == expected


@settings(derandomize=True, deadline=None)
@given(st.floats(1e-30, 1e30), st.floats(1e-30, 1e30), st.sampled_from([1, -1]))
def test_a_number_keeps_its_sign_and_never_reads_as_zero(size, precision, sign):
    text = numbers.to_precision(sign * size, precision)
    assert text.startswith("−") == (sign < 0)
    assert text.partition("×")[0].strip("−0.,\u00a0")
