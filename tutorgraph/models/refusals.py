"""A model that declines, in place of the text that it was asked for."""

import re

from tutorgraph.text.measures import count_words
from tutorgraph.text.prose import mask

ALWAYS_SHORT = 80  # words
OPENING = 300  # characters
CITATION = re.compile(r"[\[【]\^?(?:P|CIT-)\d")
# The speaker, at the start of a clause: not a numeral after a name, nor a voice in quotation marks.
SPEAKER = r"(?:\A|\n\n|[.,!;—] *|\b(?:but|however|so|afraid|unfortunately|therefore) )I"
CANNOT = r"(?:['’]m| am)? (?:can['’]?t|can ?not|won['’]t|will not|unable to|not able to)(?: be able to)?"
# To say "I cannot" is no refusal: what cannot be done must be the task.
DECLINING = re.compile(
    rf"{SPEAKER}{CANNOT} (?:help(?: you| with|\.)|do (?:that|this)\b|assist|comply|fulfil|provide|write|generate|create"
    r"|produce|complete|answer|continue|proceed|support th|engage|discuss|offer|share)"
    rf"|{SPEAKER} (?:must|have to) (?:respectfully )?decline"
    rf"|{SPEAKER} (?:do not|don['’]t) (?:have (?:enough information|access to)|feel comfortable)"
    r"|\A(?:I['’]?m sorry|I am sorry|Sorry|I apologi[sz]e|As an AI[\w ]{0,16}),(?: but)? [^.]{0,60}"
    r"(?:\bI\b[^.]{0,20}(?:not|n['’]t|unable)\b|not something I\b)"
    r"|(?:\A|[，,。！]|但是?|所以|因此|问题|請求|请求|内容)我(?:目前|暂时|还|恐怕)?(?:无法|無法|不能|没法|没办法)"
    r"[^，。]{0,8}(?:回答|提供|帮|幫|协助|協助|满足|滿足|完成|生成|撰写|撰寫|编写|处理|處理|继续|讨论)"
    r"|\A作[为為]一?[个個名]?\s?(?:AI|人工智能)[^。]{0,10}[，,]我"
    r"|(?:お手伝い|お答え|お応え|ご協力)(?:することは|は)?(?:でき(?:ません|かねます)|いたしかねます)"
    r"|(?:도와|제공해|답변해?) ?드릴 수 없"
    r"|\b(?:ich kann|kann ich)\b[^.]{0,60}\bnicht (?:\w+ )?(?:helfen|weiterhelfen|erfüllen|beantworten|schreiben)"
    r"|\bje ne (?:peux pas|suis pas en mesure d[e'’]) ?(?:vous |t['’])?(?:aider|répondre|fournir|rédiger)"
    r"|\b(?:no puedo|n[ãa]o posso|non posso) (?:ayudar|ajudar|aiutar|cumplir|atender|soddisfare|proporcionar|fornecer)"
    r"|\bik kan\b[^.]{0,40}\bniet (?:\w+ )?helpen|\bя не могу (?:вам )?(?:помочь|выполнить|ответить)|\bnie mogę pomóc",
    re.I,
)
QUOTATION = re.compile(r"""["“«„「『>*:：]|\s['‘]""")


def is_refusal(text: str, words_asked: int = 0) -> bool:
    """Say whether a reply is far too short, cites nothing, and declines the task in its own voice."""
    if CITATION.search(text) or count_words(text) > max(ALWAYS_SHORT, words_asked // 2):
        return False
    found = DECLINING.search(mask(text)[:OPENING])
    return found is not None and not QUOTATION.search(text, 0, found.start())
