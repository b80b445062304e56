import pytest

from tutorgraph.blocks.code import Code
from tutorgraph.errors import BadReply

TASK = {
    "code": "def double(x):\n    ...",
    "checks": "assert double(2) == 4",
    "solution": "def double(x):\n    return 2 * x",
}


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({}, None),
        ({"solution": "def double(x):\n    return x"}, "The solution, with its checks, fails"),
        ({"checks": "double(2)"}, "The checks pass with the stub"),
        ({"code": "def twice(x):\n    ..."}, "The stub must define"),
        ({"code": "def double(x):\n    return ???"}, "The stub must run"),
    ],
)
def test_checks_must_fail_with_the_stub_and_pass_with_the_solution(change, fault):
    found = [one.message[: len(fault or "")] for one in Code(**TASK | change).faults()]
    assert found == ([fault] if fault else [])


def test_a_scaffold_without_checks_is_asked_for_again():
    with pytest.raises(BadReply, match="checks"):
        Code(code="print(1)", explanation="Extend it.").bind("scaffold", {})
