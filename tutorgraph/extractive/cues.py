"""The wordings by which texts introduce and define their terms."""

import re

from tutorgraph.text.measures import CJK

ARTICLE = r"(?:(?:an?|the|der|die|das|eine?|le|la|les|une?|el|los|las|una) |l['’])"
EMPHASIS = re.compile(r"(?<![*\\])(?P<stars>\*{1,3})(?P<term>[^\W_][^*$\n]{0,60}?)(?<! )(?P=stars)(?!\*)")
GLOSS = r"(?:\s*[(（][^()（）]{1,70}[)）])"
ENTRY = re.compile(
    r"(?:[-*+] )?\*\*(?P<term>[^*\n]{1,80}?)(?:\*\*\s*(?:[:：]|[–—-] )|[:：]\*\*)\s*(?P<meaning>\S.*)", re.S
)
BEFORE_SUBJECT = re.compile(rf"(?i)(?:^|[,，:：;；] ?|\b(?:while|whereas|and|that) |而|所谓){ARTICLE}?$")
COPULA = re.compile(
    rf"""{GLOSS}?(?:\ (?:of|for|in)\ (?:\S+\ ){{0,3}}?\S+)??,?\s*
    (?:(?:is|are)\ (?:an?|the|one|when|what|how|those|any|simply|defined|\w+s\ (?:that|which|of|where|with|in))\b
      |(?:refers?\ to|means?|measures?|describes?|denotes?|occurs?\ when|arises?\ when|states?\ that|holds?\ that
         |ist|sind|bezeichnet|beschreibt|est|sont|désigne|es|son|é|è)\b
      |是|指|就是|表示|定义为|とは|は|[이]?란)""",
    re.VERBOSE,
)
APPOSITION = re.compile(rf"{GLOSS}?(?:,? which (?:is|are|means?|refers?)\b|[,:—] ?(?:the|an?) |, i\.e\.|[，：]即)")
NAMING = re.compile(
    rf"""(?:\b(?:called|termed|dubbed|known\ as|referred\ to\ as|the\ term|call\ (?:[\w-]+\ ){{0,7}}?
        |nennt\ man|heißt|appel[ée]+s?|appelle|se\ llama|se\ denomina)\ ?{ARTICLE}?|称之?[为作]|叫[做作])[“"「]?$""",
    re.VERBOSE,
)
NAME = r"(?P<term>[^\W\d_][\w-]+(?: [^\W\d_][\w-]+){0,3}?)"
UNMARKED = [
    re.compile(rf"\b(?:[Ww]e call(?: \S+){{1,4}} an?|(?:is|are) said to be(?: an?)?) {NAME}(?= if\b| when\b|[.,])"),
    re.compile(rf"^(?:An?|Two) (?:\S+ ){{1,7}}(?:is an?|are) {NAME}(?:,[^,]+,| (?:in|on|of) \S+(?: \S+)?)? if "),
    re.compile(rf"(?i)\b(?:is|are) (?:called|known as|termed) {ARTICLE}?{NAME}(?= ?[.,;(]| (?:if|when|of|in|and)\b)"),
    re.compile(rf"(?i)^{ARTICLE}?{NAME}{GLOSS}? (?:here )?(?:(?:is|are) defined as|refers to) "),
    re.compile(rf"^(?:所谓)?(?P<term>[{CJK}]{{2,10}}?){GLOSS}?[，,]?(?:是指|指的是|とは)"),
    re.compile(rf"(?:称之?[为作]|叫[做作])[“「]?(?P<term>[{CJK}]{{2,8}})[”」]?[。，（；]"),
]
GUESSED = [
    re.compile(rf"(?i)^{ARTICLE}?{NAME}{GLOSS}? (?:is|are|ist|est|es) {ARTICLE}(?:\S+ ){{4}}"),
    re.compile(rf"^(?P<term>[{CJK}]{{2,8}}?){GLOSS}?是(?:一[种类门]|[^，。]{{6,}}的[^，。]{{2,6}}[，。])"),
]
NOT_A_NAME = re.compile(
    r"""(?ix)\b(?:this|these|that|those|it|its|there|here|we|our|you|your|they|their|his|her|he|she|such|each|every|what
    |which|who|one|another|other|some|any|all|both|no|not|if|then|when|thus|so|also|but|just|only|very|more|most|is|are
    |because|since|however|following|above|below|latter|former|next|last|same|main|figure|table|step|note|hint|answer
    |warning|tip|theorem|lemma|proposition|corollary|definition|remark|proof|example|credit|priori|hoc|dies|ce|esto)\b
    |\b(?:study|statement|settings?|setup|experiments?|results?|simulations?|contributions?|algorithms|details|work)$|^supplement
    |\b(?:simulated|synthetic|real|considered|proposed)\b.*\b(?:data\w*|methods?)$|^(?:input|output|end\ \w+)$
    |\ \d+$
    |^(?:in|on|for|to|by|with|without|as|at|and|or|how|why)\b|\b(?:the|an?|of|in|to|and|or)$
    |^(?:result|idea|goal|reason|key|problem|point|first|second|third|question|difference|solution)s?$
    |^[其也但而并在当如]|[这那它他我你该此]|[的就都还才]$|^(?:特别|尤其|可能|主要|首先|于|或者|问题|原因)$|[.?!,;:=。？！，：]"""
)
POINTS_BACK = re.compile(r"(?i)\b(?:this|these|such|it is|they are|their idea)\b|这|此|它")
# A sentence that points elsewhere, or that only praises its subject, cannot stand on a card.
UNFIT = re.compile(
    r"(?i)\b(?:above|below|figure|table|equation|converse|aforementioned|this (?:book|chapter|section|paper))\b"
    r"|\b(?:is|are) (?:an?|the) (?:\w+ly |very |most )?"
    r"(?:common|reasonable|appropriate|important|popular|good|key|special|bit)\b"
    r"|\b(?:literature|(?:theorem|lemma|section|algorithm) \d)|\(see |\(\d\)"
    r"|[如中]图|图中|上面|下面|上述|公式所|章节|此问题|为什么|的关键|的需要"
)
ALIAS = re.compile(r"(?i)(?:\b(?:also|or|commonly|sometimes) (?:\w+ ){1,3}|[也又简][被可]?[称叫][为作做]?)$")
DETERMINER = re.compile(r"(?i)\b(?:the|an?|its|their) (?:§ )?$")
EQUALS = re.compile(r"(?:\b(?:is|as|by)|[为是]|如下)[:：]?$")
PHRASE_ENDS = re.compile(
    r"(?!(?:（[^）]*）)?的) ?(?:[^a-z ]|$)| (?:of|if|when|because|and|or|in|as|for|since|to|which|that|with|by|on|is)\b"
)
SAME_AS = re.compile(r"(?i)\(?(?:see|same as|another (?:name|term|word) for|见|参见)\b")
ABBREVIATED = re.compile(r"((?:[\w-]+ ){2,6})\(([A-Z]{2,6})s?\)")
NUMBERED_DEFINITION = re.compile(
    r"\W*(?:Definition|定义) ?[\d.]*\W*?[(（](?P<term>[^()（）\d]{2,50})[)）][\s.*:：]*(?P<body>.+)", re.S
)
