"""A program, shown with what it really printed."""

from collections.abc import Mapping

from pydantic.json_schema import SkipJsonSchema as SetByCode

from tutorgraph.render.labels import label, lead_in
from tutorgraph.state.claims import Claim
from tutorgraph.state.content import Content, Fault
from tutorgraph.state.passages import Passage
from tutorgraph.state.record import Text
from tutorgraph.text.markup import fenced, one_line, paragraphs
from tutorgraph.tools.sandbox import run_python, sandbox_limits
from tutorgraph.tools.syntax import can_check_syntax, check_syntax


class Code(Content):
    name = "code"
    titles = {"en": "Code", "zh": "代码", "ja": "コード", "de": "Code", "fr": "Code", "es": "Código"}
    citing = {"explanation"}
    verbatim = {"language", "code", "output"}

    language: str = "python"
    code: Text
    explanation: str = ""
    ran: SetByCode[bool] = False
    output: SetByCode[str] = ""  # what it really printed
    not_run_because: SetByCode[str] = ""

    @classmethod
    def prompt_values(cls, passages: Mapping[str, Passage]) -> dict[str, str]:
        return {"sandbox": sandbox_limits()}

    def faults(self) -> list[Fault]:
        self.language, self.ran, self.output = self.language.strip().lower(), False, ""
        if self.language in ("python", "py", "python3"):
            execution = run_python(self.code)
            error = execution.reason if execution.status == "failed" else None
            self.ran, self.output = execution.status == "ran", execution.output
            self.not_run_because = execution.reason if execution.status == "not_run" else ""
        else:
            error = check_syntax(self.language, self.code)
            checked = "Its syntax was checked." if can_check_syntax(self.language) else "Its syntax was not checked."
            self.not_run_because = f"Only Python is run. {checked}"
        return [Fault(message=f"The code fails:\n{error}")] if error else []

    def claims(self) -> list[Claim]:
        listing = paragraphs([fenced(self.code, self.language), self.output[:1500]])
        return [Claim(self.explanation, context=listing, invented=True)] if self.explanation else []

    def markdown(self, language: str, answers: bool = True) -> str:
        if self.ran and self.output.strip():
            result = f"{lead_in(language, 'output').strip()}\n\n{fenced(self.output, 'text')}"
        else:
            result = f"*{self.status(language)}*"
        return paragraphs([self.explanation, fenced(self.code, self.language), result])

    def status(self, language: str) -> str:
        if self.ran:
            return label(language, "output" if self.output.strip() else "no_output")
        reason = one_line(self.not_run_because)
        return label(language, "not_run") + (label(language, "colon") + reason if reason else "")
