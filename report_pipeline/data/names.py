"""When two spellings are the same name."""

import re
import unicodedata

INVISIBLE = re.compile("[\0\u200b\u200e\u200f\ufeff]")
WHOLE_NUMBER_WITH_POINT = re.compile(r"(-?\d+)[.,]0+")
GENOTYPE = re.compile(r"([a-z])\1")
IDENTIFIER = re.compile(
    r"(?i:(^|[\W_])(id|mrn|ssn|seqn|uuid|identifier)$|^id[\W_]"
    r"|^(case|pat|patient|u?subj|subject|record|study|participant|nhs)[\W_]?(id|no\.?|nr\.?|number|#)$)|[a-z]I[Dd]$"
)
GROUPING = re.compile(
    r"(?i)(?<![a-z])(patient|subj(ect)?|participant|person|pid|animal|site|cent(re|er)|clinic|hospital|ward|practice"
    r"|school|class|family|household|cluster|batch|plate|block|litter|doctor|rater|strat(um|a)|psu)(?![a-z])"
)


def tidy(text: str) -> str:
    """The text as shown: composed accents, single spaces, nothing invisible."""
    return " ".join(unicodedata.normalize("NFC", INVISIBLE.sub("", text)).split())


def header_key(header: str) -> str:
    return _folded(header).replace(" ", "").lstrip("#") or header.strip()


def level_key(level: str) -> str:
    key = _folded(level)
    if whole := WHOLE_NUMBER_WITH_POINT.fullmatch(key):
        return whole[1]
    # AA, Aa and aa are three genotypes, not three spellings.
    return tidy(level) if GENOTYPE.fullmatch(key) else key.rstrip(".") or key


def names_an_identifier(header: str) -> bool:
    return bool(IDENTIFIER.search(header))


def names_a_grouping(header: str) -> bool:
    return names_an_identifier(header) or bool(GROUPING.search(header))


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", tidy(text)).casefold()
