"""A program, shown with what it really printed; or a task, with checks and a solution that were really run."""

from collections.abc import Mapping

from pydantic.json_schema import SkipJsonSchema as SetByCode

from tutorgraph.errors import BadReply
from tutorgraph.render.labels import label, lead_in
from tutorgraph.state.claims import Claim
from tutorgraph.state.content import Content, Fault
from tutorgraph.state.passages import Passage
from tutorgraph.state.record import Text
from tutorgraph.text.markup import fenced, one_line, paragraphs
from tutorgraph.tools.sandbox import run_python, sandbox_limits
from tutorgraph.tools.syntax import can_check_syntax, check_syntax

PYTHON = ("python", "py", "python3")


class Code(Content):
    name = "code"
    titles = {"en": "Code", "zh": "代码", "ja": "コード", "de": "Code", "fr": "Code", "es": "Código"}
    citing = {"explanation", "hint"}
    verbatim = {"language", "code", "checks", "solution", "output"}

    language: str = "python"
    code: Text  # of a task, the stub
    checks: str = ""
    solution: str = ""  # takes the place of the stub
    explanation: str = ""
    hint: str = ""
    ran: SetByCode[bool] = False
    output: SetByCode[str] = ""  # what it really printed
    not_run_because: SetByCode[str] = ""

    @classmethod
    def prompt_values(cls, passages: Mapping[str, Passage]) -> dict[str, str]:
        return {"sandbox": sandbox_limits()}

    def bind(self, role: str, passages: Mapping[str, Passage]) -> None:
        if role != "scaffold":
            self.checks = self.solution = self.hint = ""
        elif not (self.checks.strip() and self.solution.strip() and self.explanation.strip()):
            raise BadReply('A task needs "explanation", a stub in "code", "checks" and a "solution".')

    def faults(self) -> list[Fault]:
        self.language, self.ran, self.output = self.language.strip().lower(), False, ""
        program = paragraphs([self.solution or self.code, self.checks])
        if self.language in PYTHON:
            execution = run_python(program)
            # An example that cannot run here is still shown, but a task is set only with a solution that was run.
            error = execution.reason if execution.status == "failed" or self.solution else None
            self.ran, self.output = execution.status == "ran", execution.output
            self.not_run_because = execution.reason if execution.status == "not_run" else ""
        else:
            error = check_syntax(self.language, program)
            checked = "Its syntax was checked." if can_check_syntax(self.language) else "Its syntax was not checked."
            self.not_run_because = f"Only Python is run. {checked}"
        if error:
            return [Fault(message=f"The {'solution, with its checks,' if self.solution else 'code'} fails:\n{error}")]
        return self.stub_faults() if self.solution and self.ran else []

    def stub_faults(self) -> list[Fault]:
        """The checks must fail for want of an answer, and not because the stub is broken."""
        if (alone := run_python(self.code)).status != "ran":
            return [Fault(message=f"The stub must run by itself, and only define things:\n{alone.reason}")]
        if (tried := run_python(paragraphs([self.code, self.checks]))).status != "failed":
            return [Fault(message="The checks pass with the stub. Leave the work undone there, and assert results.")]
        if tried.reason.rstrip().rpartition("\n")[2].startswith("NameError"):
            return [Fault(message=f"The stub must define all that the checks use:\n{tried.reason}")]
        return []

    def claims(self) -> list[Claim]:
        listing = paragraphs(
            [fenced(paragraphs([self.solution or self.code, self.checks]), self.language), self.output[:1500]]
        )
        found = [Claim(self.explanation, context=listing, invented=True), Claim(self.hint, "Hint:", invented=True)]
        return [claim for claim in found if claim.written]

    def listing(self, language: str) -> str:
        """Return what the reader copies and runs: for a task, the stub and its checks."""
        note = f"# {label(language, 'checks_comment')}\n" if self.language in PYTHON else ""
        return f"{self.code}\n\n\n{note}{self.checks.strip()}" if self.checks else self.code

    def markdown(self, language: str, answers: bool = True) -> str:
        parts = [self.explanation, fenced(self.listing(language), self.language)]
        if self.solution:  # it is only in the answer key, so that no output shows it beside the task
            hint = self.hint and lead_in(language, "hint") + self.hint
            after = hint if answers else f"*{label(language, 'solutions_at_end')}*"
            return paragraphs([*parts, f"*{self.status(language)}*", after])
        if self.ran and self.output.strip():
            return paragraphs([*parts, lead_in(language, "output").strip(), fenced(self.output, "text")])
        return paragraphs([*parts, f"*{self.status(language)}*"])

    def hints(self) -> list[str]:
        return [self.hint] if self.hint else []

    def answer_key(self, language: str) -> list[str]:
        return [fenced(self.solution, self.language)] if self.solution else []

    def status(self, language: str) -> str:
        if self.ran and self.solution:
            return label(language, "checks_passed")
        if self.ran:
            return label(language, "output" if self.output.strip() else "no_output")
        reason = one_line(self.not_run_because)
        return label(language, "not_run") + (label(language, "colon") + reason if reason else "")
