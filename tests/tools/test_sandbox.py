from dataclasses import replace

import pytest

from tests.tools.loopback import Reply, serve
from tutorgraph.errors import ServiceError
from tutorgraph.tools import sandbox
from tutorgraph.tools.code_execution import code_execution
from tutorgraph.tools.jail import jail_problem
from tutorgraph.tools.sandbox import Execution, can_check_syntax, check_syntax, run_python, sandbox_limits


@pytest.fixture
def cpython():
    if problem := jail_problem():
        pytest.skip(problem)


@pytest.fixture
def monty(monkeypatch):
    monkeypatch.setenv("TUTORGRAPH_SANDBOX", "monty")


@pytest.fixture(params=["cpython", "monty"])
def either(request):
    request.getfixturevalue(request.param)


def test_code_prints_its_real_output(either):
    code = "import math\nif __name__ == '__main__':\n    print('β 汉字', math.comb(5, 2), '\\x1b[31mred\\0')"
    assert run_python(code) == Execution("ran", "β 汉字 10 red\n")


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("x = 1\nprint(x / 0)", "ZeroDivisionError"),
        ("x = 1\nprint(x", "SyntaxError"),
        ("x = 1\nprnt(x)", "NameError"),
        ("import math\nmath.sqroot(2)", "AttributeError"),
        ("x = []\nx.push(1)", "AttributeError"),
        ("x = 1\nx = [0] * 10**9", "MemoryError"),
    ],
)
def test_a_fault_in_the_code_fails_with_its_line(either, code, cause):
    outcome = run_python(code)
    assert outcome.status == "failed"
    assert cause in outcome.reason
    assert "line 2" in outcome.reason


@pytest.mark.parametrize("code", ["import a_missing_library", "input()", "open('data.csv')", "import os\nos.fork()"])
def test_code_that_needs_what_is_missing_is_not_run(either, code):
    assert run_python(code).status == "not_run"


@pytest.mark.parametrize(
    "code",
    [
        "def f():\n    yield 1\nprint(*f())",
        "class A: pass\nclass B(A):\n    def __init__(self): super().__init__()\nB()",
        "from fractions import Fraction",
        "from collections import OrderedDict",
        "import sys\nsys.exit(0)",
    ],
)
def test_valid_python_never_counts_as_failed(either, code):
    assert run_python(code).status in (("ran", "not_run") if sandbox.why_not_cpython() else ("ran",))


def test_the_limits_that_a_prompt_states_are_true(either):
    promised = [name for name in sandbox.MONTY_MODULES + sandbox.LIBRARIES if f" {name}" in sandbox_limits()]
    assert run_python(f"import {', '.join(promised)}") == Execution("ran")


def test_time_and_output_are_limited(either, monkeypatch):
    monkeypatch.setattr(sandbox, "LIMITS", replace(sandbox.LIMITS, file_size=100_000))
    flood = run_python("while True: print('x' * 1000)")
    assert flood.status == "failed"
    assert len(flood.output.encode()) <= sandbox.SHOWN_BYTES
    monkeypatch.setattr(sandbox, "LIMITS", replace(sandbox.LIMITS, seconds=0.2))
    assert run_python("while True: pass") == Execution("failed", "", "The code did not finish within 0.2 seconds.")


def test_files_keys_and_the_network_are_out_of_reach(either, tmp_path, monkeypatch):
    note, reached = tmp_path / "note.txt", []
    note.write_text("planted", encoding="utf-8")
    monkeypatch.setenv("OPENAI_API_KEY", "planted")
    assert "planted" not in repr(run_python("import os\nprint(os.environ)"))
    with serve(lambda request: reached.append(request) or Reply("planted")) as host:
        for code in (
            f"print(open({str(note)!r}).read())",
            f"print(open({__file__!r}).read())",
            f"open({str(note)!r}, 'w').write('changed')",
            f"import urllib.request\nurllib.request.urlopen('http://{host}/')",
        ):
            assert run_python(code).status == "not_run"
    assert (note.read_text(encoding="utf-8"), reached) == ("planted", [])


def test_cpython_has_threads_and_scratch_files_but_one_process_and_no_lasting_writes(cpython):
    scratch = "import threading\nthreading.Thread(target=print, args=(open('scratch', 'x').write('abc'),)).start()"
    assert [run_python(scratch) for _ in range(2)] == [Execution("ran", "3\n")] * 2
    assert run_python("import subprocess, sys\nsubprocess.run([sys.executable, '-V'])").status == "not_run"
    assert run_python("open('/packages/0/new.py', 'w')").status == "not_run"


def test_a_computation_is_cited_with_its_code_and_output():
    found = code_execution("print('```', 2 ** 10)")
    [passage] = found.passages
    assert passage.text == "````python\nprint('```', 2 ** 10)\n````\n\n````text\n``` 1024\n````"
    assert (passage.kind, passage.source) == ("computation", found.sources[0].source)


@pytest.mark.parametrize(("code", "cause"), [("1 / 0", "ZeroDivision"), ("1", "nothing"), ("import nope", "not run")])
def test_an_error_is_never_evidence(code, cause):
    with pytest.raises(ServiceError, match=cause):
        code_execution(code)


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("Python", "print(['\\d'])"),
        ("c", "int main(void) { return 0; }"),
        ("C++", "template <class T> T twice(T x) { return x + x; }"),
        ("java", "class A { int f() { return 1; } }"),
        ("js", "const f = (s = '汉') => { return s; }"),
        ("ts", "function f(x: number): number { return x; }"),
        ("go", "package main\nfunc main() { println(1) }"),
        ("rust", "fn main() { let x = 1; }"),
        ("sh", "echo $(date)"),
        ("json", '{"a": 1}'),
        ("yaml", "a: [1]"),
        ("toml", "a = [1]"),
    ],
)
def test_syntax_is_checked(language, code, recwarn):
    if language not in ("python", "json", "yaml", "toml"):
        pytest.importorskip("tree_sitter")
    assert check_syntax(language, code) is None
    assert "SyntaxError" in check_syntax(language, code[:-1])
    assert not recwarn


def test_a_language_without_a_parser_is_not_said_to_be_checked():
    assert (can_check_syntax("fortran"), check_syntax("fortran", "(((")) == (False, None)


@pytest.mark.parametrize("code", ["\0", "'\ud800'", "-" * 50_000 + "1", "x = 1\n" * 50_000], ids=range(4))
def test_unparsable_code_fails_without_an_exception(code):
    assert run_python(code).status == "failed"


def test_a_traceback_does_not_say_where_python_is_installed(cpython):
    assert 'File "/lib/python3' in run_python("import json\njson.loads('')").reason


def test_without_the_syntax_extra_a_listing_is_said_to_be_unchecked(monkeypatch):
    monkeypatch.setattr("tutorgraph.tools.syntax.find_spec", lambda _: None)
    assert (can_check_syntax("rust"), check_syntax("rust", "((("), can_check_syntax("json")) == (False, None, True)
