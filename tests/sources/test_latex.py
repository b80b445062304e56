"""LaTeX and reStructuredText. Every word that begins with zz is hidden by its author, or may not be included."""

import pytest

from tests.sources.samples import pdf, png, read, text_of
from tutorgraph.retrieval.indexing import refresh
from tutorgraph.sources.crops import image_file
from tutorgraph.sources.formats import parse
from tutorgraph.sources.parts import SourceFile, Unreadable
from tutorgraph.sources.selection import Selection


def latex(body, preamble="", kind="article"):
    return read(rf"\documentclass{{{kind}}}{preamble}\begin{{document}}{body}\end{{document}}", ".tex")


def project(folder, files, exclude=()):
    """Read the first of these files."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    root, selection = folder / next(iter(files)), Selection(folders={str(folder): ""}, exclude=exclude)
    return parse(SourceFile(root.read_bytes(), root.suffix, root.parent, top=folder, selection=selection))


def test_latex_expands_its_own_macros_and_keeps_formulas():
    source = r"""\documentclass{article}\newcommand{\vect}[1]{\mathbf{#1}}\title{Tides}\author{Ann Lee \and Bo Wu}
        \begin{document}\maketitle\section{Force}\label{sec:f} % a remark
        The \emph{tidal} force~\cite{airy1845} on 5\% is $\vect{F}$, by Eq.~\eqref{eq:f}:
        \begin{align} F &= ma \label{eq:f} \end{align}
        \begin{itemize}\item Caf\'e \item Two\end{itemize}
        \begin{thebibliography}{9}\bibitem{a} Airy.\end{thebibliography}\end{document}"""
    reading = read(source, ".tex")

    assert text_of(reading).split("\n\n") == [
        r"The *tidal* force on 5% is $\mathbf{F}$, by the equation:",
        r"$$\begin{aligned} F &= ma \end{aligned}$$",
        "- Café\n- Two",
    ]
    assert (reading.passages[0].headings, reading.source.authors) == (("Tides", "Force"), ("Ann Lee", "Bo Wu"))


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (r"\SI{250}{\micro\metre} at \SIrange{18}{22}{\celsius}", "250 μm at 18 °C–22 °C"),
        (r"So $g = \qty{9.8}{\metre\per\second\squared}$", r"So $g = \textrm{9.8 m s⁻²}$"),
        (r"Burn \ce{2H2 + O2 -> 2H2O}", r"Burn $\ce{2H2 + O2 -> 2H2O}$"),
        (r"\def\R{\mathbb R}\newcommand\pow[2][2]{#2^#1}Let $\pow x \in \pow[n]\R$", r"Let $x^2 \in \mathbb R^n$"),
        (r"\let\old\vec\renewcommand\vec[1]{\old{\mathbf #1}}Let $\vec v$", r"Let $\vec {\mathbf v}$"),
        (r"\NewDocumentCommand\rate{O{per} m}{5 #1 #2}\rate{day}, $a$$b$", "5 per day, $a$ $b$"),
        (r"\begin{lemma}[Ebb]{lem:ebb}It holds.\end{lemma}\pagesetup{scale=2}", "**Lemma 1** (Ebb). It holds."),
        (r"\qty{2}{\nM}, \SI{e5}{\Pa}, \textminus 3\celsius, \verb|\si{m}|", r"2 nM, 1 × 10⁵ Pa, − 3°C, `\si{m}`"),
        (r"\SI{5}{\mu m}, \SI{3\times10^8}{m/s}, \SI{20}{^\circ C}, 5\micro{}g", "5 μm, 3×10⁸ m/s, 20 °C, 5μg"),
        (r"\emph{ \begin{tabular}{l}a\\b\end{tabular} }", "| a |\n| --- |\n| b |"),
        (r"About \roughly 30 ports", "About 30 ports"),
        (r"\def\bal#1\eal{\begin{align}#1\end{align}}\bal a&=b\eal", r"$$\begin{aligned} a&=b \end{aligned}$$"),
        (
            r"\begin{tabular}{@{}S[table-format=1.2]L{2cm}}a&\makecell{b\\c}\\\cmidrule(lr){1-2}1&2\end{tabular}",
            "| a | b c |\n| --- | --- |\n| 1 | 2 |",
        ),
        (r"A \keyterm{bore} is \resizebox{1cm}{!}{fast}\pagestyle{empty}", "A bore is fast"),
        (r"\begin{itemize}\item[Ebb:] out\end{itemize}", "- Ebb: out"),
        (r"\textit{One \begin{itemize}\item two\end{itemize}}", "One\n\n- two"),
        (r"Use \verb|50% \input{x}| or \url{a.org/%20}, ok", "Use `50% \\input{x}` or a.org/%20, ok"),
        (r"\begin{lemma}\label{a}It holds.\end{lemma} By Lemma~\ref{a}.", "**Lemma 1**. It holds.\n\nBy Lemma 1."),
    ],
)
def test_latex_says_what_its_page_would(source, text):
    assert text_of(latex(source)) == text


@pytest.mark.parametrize(
    "source",
    [
        r"\iffalse zz \ifx\a\b zz\else zz\fi \else shown\fi",
        r"\newif\ifkey \ifkey zz\fi \keytrue \ifkey shown\else zz\fi",
        r"\newtoggle{key}\iftoggle{key}{zz}{shown}",
        r"\def\key{0}\ifnum\key=1 zz\else shown\fi",
        r"\begin{comment}zz { \end{comment}shown % zz" + "\n",
        r"\excludecomment{key}\begin{key}zz\end{key}shown",
        r"\begin{solution}zz\end{solution}\ifprintanswers zz\fi shown",
        r"\newcommand\todo[1]{TODO #1}\todo{zz}\note[item]{zz}\sout{zz}\phantom{zz}\replaced{shown}{zz}",
        r"\newcommand\answer[1]{}\answer{zz}\instructornote{zz}shown",
        r"\begin{frame}<0>{zz}zz\end{frame}\only<beamer:0>{zz}\invisible{zz}\invisible<1>{shown}",
        r"\NewEnviron{key}{\ifkey\BODY\fi}\NewEnviron{tip}[1]{#1\BODY}\begin{key}zz\end{key}\begin{tip}{sh}own\end{tip}",
        r"\newenvironment{key}{\setbox0\vbox\bgroup}{\egroup}\begin{key}zz\end{key}shown",
        r"\newenvironment{key}{\expandafter\comment}{\endcomment}\begin{key}zz\end{key}\note[item]<2>{zz}shown",
        r"shown\end{document}zz",
    ],
)
def test_what_the_author_hid_stays_hidden(source):
    assert text_of(latex(source)) == "shown"


def test_frames_lose_their_overlays_and_a_marked_answer_comes_once():
    preamble = r"\newcommand\key[1]{\item[]\only<1>{\item #1}\textit{\only<2->{\item \alert{#1}}}}"
    body = r"""\section{Tides}\begin{frame}[t]{Quiz}\begin{columns}\column{0.5\textwidth}\begin{block}<2->{Pull}Which
        \uncover<3>{body}?\pause\end{block}\end{columns}\begin{enumerate}[<+->]\item<2-> Sun \key{Moon} \item Mars
        \end{enumerate}\only<1>{If $a<1$,}\only<2>{then $b>2$.}\end{frame}"""
    (passage,) = latex(body, preamble, "beamer").passages

    assert passage.headings == ("Tides", "Quiz")
    assert passage.text == "**Pull**\n\nWhich body?\n\n1. Sun\n2. *Moon*\n3. Mars\n\nIf $a<1$, then $b>2$."


@pytest.mark.parametrize(("preamble", "marked"), [("", "Moon"), (r"\printanswers", "*Moon*")])
def test_an_exam_marks_its_answer_only_where_it_prints_answers(preamble, marked):
    body = r"\begin{choices}\choice Sun \CorrectChoice Moon \choice Mars\end{choices}"

    assert text_of(latex(body, preamble, "exam")) == f"1. Sun\n2. {marked}\n3. Mars"


def test_a_project_is_one_document(tmp_path):
    files = {
        "main.tex": r"""\documentclass{book}\usepackage[latin2]{inputenc}\usepackage{own}\graphicspath{{art/}}
            \begin{document}\include{parts/b}\input parts/a \subfile{c}\end{document}""",
        "own.sty": r"\newcommand\rate{0.01}\renewcommand\section{\@startsection{section}}",
        "parts/a.tex": r"\section{Second}\label{s}Księżyc.\input{parts/a}".encode("iso-8859-2"),
        "parts/b.tex": r"""\section{First}Use \rate, as Section~\ref{s} and Figure~\ref{f} show.
            \begin{figure}\includegraphics{bay}\caption{A bay}\label{f}\end{figure}\includegraphics{plot}""",
        "plot.pdf": pdf("0 0 m 600 700 l S"),
        "c.tex": r"\documentclass[main]{subfiles}\begin{document}\lstinputlisting[firstline=2]{c.py}\end{document}",
        "c.py": "zz\nx = 1",
        "art/bay.png": png(),
    }
    reading = project(tmp_path, files)

    first, second = reading.passages
    assert (first.headings, second.headings) == (("First",), ("Second",))
    assert first.text == "Use 0.01, as “Second” and the figure “A bay” show."
    assert [image.caption for image in first.images] == ["A bay", ""]
    assert all(map(image_file, first.images))
    assert second.text == "Księżyc.\n\n```text\nx = 1\n```"
    assert {str(tmp_path / name) for name in list(files)[1:]} <= set(reading.linked)


@pytest.mark.parametrize(
    ("suffix", "command"),
    [(".tex", "\\input{%s}"), (".tex", "\\lstinputlisting{%s}"), (".rst", ".. include:: %s")],
)
def test_only_allowed_files_inside_the_folder_are_included(tmp_path, suffix, command):
    (tmp_path / "outside.txt").write_text("zz", encoding="utf-8")
    (folder := tmp_path / "course").mkdir()
    (folder / "link.txt").symlink_to(tmp_path / "outside.txt")
    names = ["../outside.txt", tmp_path / "outside.txt", "link.txt", "draft.txt", "answer-key.txt", "fine.txt"]
    files = {f"main{suffix}": "\n\n".join(command % name for name in names), "fine.txt": "Shown."}
    reading = project(folder, files | {"draft.txt": "zz", "answer-key.txt": "zz"}, exclude=["draft*"])

    assert "Shown." in text_of(reading)
    assert "zz" not in text_of(reading)
    assert "outside.txt, which lies outside the folder given" in reading.note


def test_a_file_that_is_switched_off_defines_nothing_and_is_no_source(tmp_path):
    root = r"\documentclass{book}\def\key#1{}\iffalse\input{more}\fi\begin{document}Shown\key{zz}\end{document}"
    files = {"main.tex": root, "more.tex": r"\renewcommand\key[1]{#1} A zz is a wave that runs up a river."}

    assert text_of(project(tmp_path, files)) == "Shown"
    assert refresh(tmp_path / ".index.sqlite", [str(tmp_path)]).indexed == ["main.tex"]


def test_a_frames_notes_count_when_asked_for():
    source = rb"\begin{frame}{Tides}They turn.\note{Mention the basin.}\end{frame}"

    assert text_of(parse(SourceFile(source, ".tex", notes=True))) == "They turn.\n\nMention the basin."


def test_a_fault_costs_one_paragraph_and_is_reported():
    reading = latex("First.\n\nA stray brace } stands here.\n\nLast.")

    assert text_of(reading) == "First.\n\nLast."
    assert "near “stray brace stands here”" in reading.note


@pytest.mark.parametrize("loop", [r"\def\a{\b\b}\def\b{\a\a}\a", r"\def\a{\emph{\b}}\def\b{\a}\a"])
def test_macros_without_end_are_refused(loop):
    with pytest.raises(Unreadable, match="past the limit"):
        latex(loop)


def test_restructured_text_takes_sphinx_markup():
    source = "Tides\n=====\n\nSee :func:`~sea.predict` for :math:`h_0`.\n\n.. toctree::\n\n   other\n\n"
    source += ".. math::\n   :label: a\n\n   h = 1\n\n.. code-block:: python\n\n   x = 1\n\n"
    reading = read(source + ".. seealso::\n\n   Neaps.\n", ".rst")

    assert text_of(reading) == "See `predict` for $h_0$.\n\n$$h = 1$$\n\n```python\nx = 1\n```\n\nNeaps."
    assert reading.source.title == "Tides"


def test_sphinx_references_become_words_and_conditions_hold(tmp_path):
    source = """.. _ebb:

The ebb
=======

:numref:`Figure %s <bay>` and :ref:`ebb` give 10\\ :sup:`3` :term:`bores <bore>`.

.. _bay:
.. figure:: bay.png

   A bay

.. only:: instructor

   zz

.. only:: html and not instructor

   .. include:: part.rst
      :end-before: KEY

.. todo:: zz

.. zz
"""
    (passage,) = project(tmp_path, {"a.rst": source, "part.rst": "Shown.\n\n.. KEY\n\nzz", "bay.png": png()}).passages

    assert passage.text == "The figure “A bay” and “The ebb” give 10³ bores.\n\nShown."
    assert [image.caption for image in passage.images] == ["A bay"]
