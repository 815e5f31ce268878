import pytest

METRICS = ["expected", "entropy", "worst", "groups"]


def assert_rows(ranking, expected):
    """The rows are those of `reference.opener_rows`. Only the entropy is rounded."""
    rows = [row._asdict() for row in ranking]
    assert [row | {"entropy": 0} for row in rows] == [row | {"entropy": 0} for row in expected]
    assert [row["entropy"] for row in rows] == pytest.approx(
        [row["entropy"] for row in expected], abs=1e-11
    )
