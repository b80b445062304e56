from tutorgraph.checks.repetition import without_repeats


def test_a_short_sentence_that_goes_round_in_a_loop_is_taken_out():
    loop = "The tide goes round again. "
    assert without_repeats(f"{loop * 60}Why? Why? Why?", set()) == (f"{loop * 2}Why? Why? Why?", 58)
