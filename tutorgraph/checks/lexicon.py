"""What the support check knows about words. Everything is stored as the terms that `terms` makes of it."""

from tutorgraph.text.terms import terms

# A writer adds these while restating, and they carry no fact of their own.
FILLER = frozenset(
    terms(
        """however additionally furthermore moreover finally lastly overall therefore thus hence instead although though
        yet still again then later first next since because whether across among along around between through over under
        after before during within out up off per upon towards against without
        other another some many various several numerous multiple more most very one all each every both either own same
        only just even well often typically usually generally mainly particularly especially actually really highly
        like example instance include known called based due use involve make made take took get give gave go come
        become became provide ensure help allow enable lead led mean refer consider require need focus address
        important crucial essential key main major significant different specific certain possible potential necessary
        appropriate effective way aspect factor issue approach type kind part thing order result case term
        occur happen"""
    )
)

# Forms that stemming leaves apart, and a few plain synonyms. The first of each group stands for the rest.
ALIKE = """january jan, february feb, march mar, april apr, june jun, july jul, august aug, september sep sept,
    october oct, november nov, december dec, win won, lose lost loss, write wrote written, die died death dead,
    born birth, begin began begun start, build built, buy bought purchase, sell sold sale, pay paid, teach taught,
    think thought, find found, hold held, leave left, meet met, run ran, say said, see saw seen, send sent, speak spoke,
    spend spent, sing sang sung, grow grew grown, fall fell fallen, rise rose risen, choose chose chosen choice,
    know knew, show shown, draw drew drawn, drive drove driven, break broke broken, fight fought, keep kept,
    child children, woman women, man men, person people individual, film movie, company firm, big large"""
SAME_AS = {term: terms(group)[0] for group in ALIKE.split(",") for term in terms(group)}

OPPOSITES = [
    (frozenset(terms(one)), frozenset(terms(other)))
    for one, other in (
        (
            "increase rise rose raise grow higher larger greater more 增加 增大 上升 提高 更高 更大 更多",
            "decrease fall fell reduce decline shrink lower smaller less fewer 减少 减小 下降 降低 更低 更小 更少",
        ),
        ("maximum maximize highest largest 最大 最高", "minimum minimize lowest smallest 最小 最低"),
        ("faster 更快", "slower 更慢"),
        ("better 更好", "worse 更差"),
        ("above 高于 大于", "below 低于 小于"),
        ("before 之前", "after 之后"),
        ("positive 正数", "negative 负数"),
    )
]


def root(term: str) -> str:
    # Stemming also leaves "economy" and "economic" apart.
    return SAME_AS.get(term, term)[:5]
