import pytest

from tests.sources.samples import read, text_of
from tutorgraph.sources.decoding import decode


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Příliv a odliv způsobuje přitažlivost Měsíce.", "cp1250"),
        ("Приливы вызваны Луной.", "cp1251"),
        ("The dose is 50 µg at 20 °C ± 2, and costs £5.", "cp1252"),
        ("Οι παλίρροιες οφείλονται στη Σελήνη.", "cp1253"),
        ("Gelgit, Ay'ın çekim gücüyle oluşur.", "cp1254"),
        ("المد والجزر سببه القمر.", "cp1256"),
        ("Potvynius sukelia Mėnulio trauka, ypač žiemą.", "cp1257"),
    ],
)
def test_windows_code_pages_are_told_apart(text, encoding):
    assert text_of(read(text.encode(encoding), ".txt")) == text


@pytest.mark.parametrize("head", ['<html><meta charset="{}">', '<?xml version="1.0" encoding="{}"?>'])
@pytest.mark.parametrize(("text", "charset"), [("It costs 5 €.", "iso-8859-15"), ("Say да.", "koi8-r")])
def test_a_declared_charset_wins(head, text, charset):
    assert text_of(read(f"{head.format(charset)}<p>{text}".encode(charset), ".html")) == text


@pytest.mark.parametrize("charset", ["iso-8859-1", "no-such-thing", "rot13"])
def test_a_stale_or_unknown_declaration_does_no_harm(charset):
    assert decode("Café crème".encode(), charset) == decode("Café crème".encode("cp1252"), charset) == "Café crème"
