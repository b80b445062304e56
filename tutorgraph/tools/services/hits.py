"""What the services find. These are validated, so a reply that changes shape is an error and never evidence."""

import html
import re

from pydantic import BaseModel, field_validator


class Hit(BaseModel):
    url: str
    title: str
    summary: str = ""  # a page's snippet, or a paper's abstract

    @field_validator("title", "summary", mode="before")
    @classmethod
    def plain(cls, text: object) -> object:
        if isinstance(text, str):
            markup = r"</?(?:jats:\w+|b|i|p|em|strong|sub|sup|scp|span|br)(?:\s[^<>]*=[^<>]*)?/?>"
            return " ".join(html.unescape(re.sub(markup, "", text)).split())
        return "" if text is None else text


class WebHit(Hit):
    content: str = ""  # the page as Markdown, where the service has read it


class Paper(Hit):
    authors: list[str] = []
    year: int | None = None
    doi: str | None = None
    pdf: str | None = None
    retracted: bool | None = None  # None: the service does not know

    @field_validator("doi")
    @classmethod
    def bare(cls, doi: str | None) -> str | None:
        found = re.search(r"10\.\d+/\S+", doi or "")
        return found[0].lower() if found else None
