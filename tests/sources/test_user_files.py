import pytest

from tutorgraph.errors import InputError
from tutorgraph.sources.user_files import read_text, read_yaml

LAUGHS = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(9))


def parsed(tmp_path, text, name="spine.yaml", encoding="utf-8"):
    (tmp_path / name).write_bytes(text.encode(encoding))
    return read_yaml(tmp_path / name)


def test_what_was_typed_stays_text(tmp_path):
    assert parsed(tmp_path, "- No\n- 1.10\n- 2024-01-02\n- 12:30\n-\n") == ["No", "1.10", "2024-01-02", "12:30", None]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_reads_the_same(tmp_path, encoding):
    assert parsed(tmp_path, "title: Marées d’été\r\n", encoding=encoding) == {"title": "Marées d’été"}


def test_json_may_be_indented_with_tabs(tmp_path):
    assert parsed(tmp_path, '{\n\t"a": [1, "\\ud83d\\ude42"]\n}', "spine.json") == {"a": [1, "🙂"]}


@pytest.mark.parametrize(
    ("text", "name", "message"),
    [
        ("a: 1\ntitle: Tides: a history\n", "s.yaml", r"s\.yaml, line 2: .* in quotes"),
        ("a:\n\tb: 1\n", "s.yaml", "line 2: .* not tabs"),
        ("title: a\ntitle: b\n", "s.yaml", "line 2: 'title' is given twice"),
        ("a: 1\nb: 'open\nc: 2\n", "s.yaml", "line 2: .* Close the quotation"),
        ("a: !!python/object:os.system x\n", "s.yaml", "tags are not read"),
        ("a: \x07\n", "s.yaml", "line 1: .* control character|not a text file"),
        ("[" * 5000, "s.yaml", "nested more than"),
        ("[" * 500_000, "s.json", "nested more than"),
        ("&a [*a]", "s.yaml", "expand too far"),
        (LAUGHS, "s.yaml", "expand too far"),
        ('{"a": 1,\n "b" 2}', "s.json", r"s\.json, line 2"),
    ],
    ids=range(11),
)
def test_an_error_names_the_file_the_place_and_the_mend(tmp_path, text, name, message):
    with pytest.raises(InputError, match=message):
        parsed(tmp_path, text, name)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"Cannot read .*spine\.yaml"):
        read_text(tmp_path / "spine.yaml")


def test_text_pasted_from_a_chat_is_read(tmp_path):
    assert parsed(tmp_path, "```yaml\ntitle:\xa0Tides\n```\n") == {"title": "Tides"}
