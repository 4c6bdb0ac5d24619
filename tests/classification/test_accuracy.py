from evals.classification import INVENTED, tally


def test_accuracy_stays_above_its_floor_and_no_identifier_is_released():
    counts = tally(INVENTED)
    assert counts["all"] == 970 and counts["all right"] >= 0.985 * counts["all"]
    assert counts["subjects"] >= counts["tables"] - 1
    assert counts["leaks"] == 0
