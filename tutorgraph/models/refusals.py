"""A model that declines, in place of the text that it was asked for."""

import re

LONGEST = 700
APOLOGY = re.compile(
    r"\W*(I['’]?m (so |very |really )?(sorry|afraid)|I am (so |very )?sorry|Sorry[,.!]|I apologi[sz]e|My apologies"
    r"|As an AI(,| language model,| assistant,| model,) I\b|Unfortunately,? I\b"
    r"|(很|非常|十分)?(抱歉|对不起|對不起)[，,。！]|作[为為]一?[个個名]?\s?(AI|人工智能).{0,10}我"
    r"|(大変)?申し訳(ありません|ございません)|すみませんが|죄송(합니다|하지만)"
    r"|(Es )?tut mir leid|Entschuldigung,|(Je suis )?désolée?[,.]|Lo siento|Lo lamento|Desculpe|Sinto muito"
    r"|Mi dispiace|Het spijt me|Извините|Простите|К сожалению,? я\b|Przepraszam|Üzgünüm|عذر[اً]+|آسف)",
    re.I,
)
INABILITY = re.compile(
    r"\bI(['’]m| am)? (can['’]?t|can ?not|won['’]t|will not|unable to|not able to|must decline|have to decline)"
    r"(?! help but| stress| overstate| emphasi)|\bI (do not|don['’]t) (have (enough|access|the)|feel comfortable)"
    r"|我(目前|暂时|还)?(无法|無法|不能|没法|没办法)|(お手伝い|お答え|お応え|対応|協力)(することは|は)?(でき(ません|かねます)|いたしかねます)"
    r"|(도와|제공해|답변해?) ?드릴 수 없"
    r"|\b(ich kann|kann ich)\b[^.]{0,60}\b(nicht|keine)|\bje ne (peux|suis) pas|\bno puedo\b|\bn[ãa]o posso\b"
    r"|\bnon posso\b|\bik kan\b[^.]{0,40}\bniet|\bя не могу|\bnie mogę",
    re.I,
)
QUOTED_OR_CITED = re.compile(r"""["“«„「>`]|\[\^?[A-Z][\w-]*\d""")


def is_refusal(text: str) -> bool:
    """A text may quote a refusal or teach one, so only its own opening words count."""
    if not QUOTED_OR_CITED.match(text) and APOLOGY.match(text):
        return True
    found = INABILITY.search(text[:200]) if len(text) <= LONGEST else INABILITY.match(text)
    return found is not None and not QUOTED_OR_CITED.search(text, 0, found.start())
