import numpy as np
import pandas as pd
import pytest

from interloom.analytics.expression.design import build_design, contrast_first
from interloom.analytics.expression.formula import parse
from interloom.model.errors import InputError
from interloom.model.matrix import Sheet

FRAME = pd.DataFrame(
    {
        "group": list("ct") * 6,
        "strain": list("wwwwwwmmmmmm"),
        "patient": np.repeat(np.arange(1, 7), 2),
        "lane": list("xy") * 6,
        "dose": [1, 1, 1, 2, 2, 2, 3, 3, 3, 3, 3, 9],
        "age": np.arange(12) ** 1.5,
        "id": list("abcdefghijkl"),
        "cell line": list("AAB") * 4,
        "typed": ["on", "On", "off"] * 4,
        "same": "k",
    }
)
SHEET, TREATED = Sheet.from_frame(FRAME), ("group", "t", "c")


def estimate(values, *arguments, **options):
    return np.linalg.lstsq(contrast_first(build_design(SHEET, *arguments, **options)), values.to_numpy(float))[0][0]


@pytest.mark.parametrize(
    ("formula", "terms"),
    [
        ("~a+b", "a b"),
        ("a*b", "a b a:b"),
        ("~ 0 + a:b + c", "c a:b"),
        ("~ (a + b):c - 1", "a:c b:c"),
        ("~ a/b", "a a:b"),
        ("~ a*b*c - a:b:c", "a b c a:b a:c b:c"),
        ("~ b:a + a:b + `x y` + as.factor(v0)", "x y v0 b:a"),
        ("~1", ""),
    ],
)
def test_formulas_expand_as_in_r(formula, terms):
    assert " ".join(map(":".join, parse(formula, str)[0])) == terms


@pytest.mark.parametrize("formula", ["~", "y ~ a", "~ log(a)", "~ a +", "~ a b", "~ a ** b", "~ a + 11", "(" * 400])
def test_anything_else_is_refused(formula):
    with pytest.raises(InputError, match="cannot be read"):
        parse(formula, str)


def test_contrasts_estimate_what_they_name():
    treated, mutant = FRAME["group"] == "t", FRAME["strain"] == "m"
    y = 2 * treated + 3 * mutant + 5 * (treated & mutant)
    assert estimate(y, "strain*group", TREATED, {"strain": "w"}) == pytest.approx(2)
    assert estimate(y, "strain/group", TREATED, {"Strain": "M"}) == pytest.approx(7)
    assert estimate(y, None, ("strain:group", "m:t", "w:c")) == pytest.approx(5)
    assert estimate(
        y + FRAME["patient"] ** 2, "patient + strain*group", ("strain:group", "m:t", "w:c")
    ) == pytest.approx(5)
    assert estimate(4 * FRAME["age"], "`cell line` + age", ("age", "11", "1")) == pytest.approx(40)
    assert "at strain = m" in build_design(SHEET, "strain*group", TREATED).warnings[0]


def test_numbered_patients_are_levels_and_ages_are_amounts():
    design = build_design(SHEET, "~ patient + age + group", TREATED)
    assert design.matrix.shape == (12, 8) and len(design.notes) == 2
    assert build_design(SHEET, "~ numeric(patient) + factor(dose) + group", TREATED).matrix.shape == (12, 6)


@pytest.mark.parametrize(
    ("formula", "contrast", "options", "message"),
    [
        ("~ lane + strain + group", TREATED, {}, "confounded: .* group .* from that of lane\\."),
        ("~ patient + strain", ("strain", "m", "w"), {}, "confounded"),
        ("~ id", ("id", "a", "b"), {}, "no replicates"),
        ("~ dose + group", TREATED, {}, r"factor\(dose\) or numeric\(dose\)"),
        ("~ strain", TREATED, {}, "does not have group"),
        ("~ grop", TREATED, {}, 'no column "grop"'),
        (None, ("group", "t", "x"), {}, "Its levels are c, t"),
        (None, ("group", "t", "T"), {}, "two different levels"),
        (None, ("group", "t"), {}, "takes a column"),
        ("~ typed + group", TREATED, {}, "differ only in case"),
        ("~ same + group", TREATED, {}, "for every sample"),
        ("~ strain + group", TREATED, {"at": {"strain": "m"}}, "does not interact"),
        ("~ strain + group", TREATED, {"reduced": "~ age"}, "without some of its terms"),
        ("~ strain + group", TREATED, {"reduced": "~ group + strain"}, "without some of its terms"),
        ("~ factor(dose) * group", TREATED, {"at": {"dose": 9}}, "no sample has"),
    ],
)
def test_a_design_that_cannot_answer_is_refused(formula, contrast, options, message):
    with pytest.raises(InputError, match=message):
        build_design(SHEET, formula, contrast, **options)
