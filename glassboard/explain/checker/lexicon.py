"""The words and phrases that the checker knows, as patterns over lower-case text."""

from glassboard.explain.checker import pieces


def _forms(verbs: str) -> str:
    """A pattern for regular verbs in all their forms. Later words are kept as they are."""
    patterns = []
    for verb in verbs.split("|"):
        stem, space, rest = verb.partition(" ")
        ending = "(?:e|es|ed|ing)" if stem.endswith("e") else f"(?:e?s|{stem[-1]}?(?:ed|ing))?"
        patterns.append(stem.removesuffix("e") + ending + space + rest)
    return "|".join(patterns)


_MATE = r"(?:(?:an?|the) )?(?:(?:forced|back[- ]rank|smothered|quick|immediate) )*(?:check)?mate"
_ARTICLE = (
    r"(?:an?|the|this) (?:(?:knight|pawn|queen|rook|bishop|strong|nasty|absolute|simple|neat|"
    r"[a-z]+(?:ive|ful|al|ic|ly|[^k]ing)) ){0,2}"
)
_AMOUNT = r"(?:an?|one|two|three|four|five|the) (?:(?:whole|full|clean|clear) )?"
_UNIT = r"(?:pawn|knight|bishop|rook|queen|piece|exchange)s?"
_MOTIF = r"fork|double attack|pin|skewer|battery|double check|discover(?:ed (?:check|attack)|y)"

# The first pattern that matches wins. A kind with a colon is "kind:relation".
LEXICON = {
    "word": rf"[a-h][1-8]-[a-h][1-8] diagonal|(?:king|queen) ?side|(?:{_forms('take')}) "
    r"(?:advantage|control|over|away|place|care|the initiative)|"
    r"(?:(?:the|an?|white's|black's) )?(?:king safety|pawn (?:structure|chain|break|storm|shield|"
    r"cover|majority)|bishop pair|piece (?:activity|coordination|play|development)|"
    r"(?:king and )?(?:rook|pawn|queen) end(?:game|ing))|mating (?:net|attack|pattern|chances)|"
    r"(?:attack|defend)ing (?:piece|side|move|chances)s?|"
    r"winning (?:chances|plan|idea|attempt)|(?:the|an?) (?:[a-z]+ )?attack(?! on)",
    "file": r"(?:(?:half|semi)-)?open [a-h][- ]file|[a-h][- ]file is (?:(?:half|semi)-)?open",
    "lead": rf"(?:up|down|ahead by|behind by) (?:{_AMOUNT}{_UNIT}|material)|"
    rf"{_AMOUNT}{_UNIT} (?:up|down|ahead|behind)(?! (?:the|to|of|on|by)\b)|"
    rf"(?:an|one|two|three|the) extra {_UNIT}|(?:ahead|behind) (?:in|on) material",
    "noun:level": r"material (?:is|stays|remains) (?:equal|level|even|balanced)",
    "noun:only": r"(?:the )?only legal (?:move|reply|response)",
    "best": r"(?:the )?(?:best|strongest) (?:move|reply|response|continuation|choice|option)",
    "and:too": r"as well as|along with|together with",
    "noun:discovered_check": r"(?:un|dis)cover(?:s|ing) (?:a |the )?check",
    "illegal": r"illegal|impossible|not (?:even )?(?:an? )?(?:legal|possible)",
    "noun:stalemate": r"stalemate[sd]?",
    "noun:threat": r"(?:an? |the )?(?:checkmate|mate|mating) threat",
    "mate": rf"{_MATE} in (?:[1-9]|one|two|three|four|five)|{_MATE}",
    "verb:mates": r"(?:check)?mat(?:es|ed|ing)",
    "state:checked": r"(?:in|into|under) check",
    "motif": rf"{_ARTICLE}(?:{_MOTIF})|double (?:check|attack)|discovered (?:check|attack)",
    "noun:check": rf"(?:{_forms('give|deliver')}|gave|with|is) "
    r"(?:(?:an?|another) (?:(?!discovered|double)[a-z]+ )??)?check|"
    r"(?:an?|another) check",
    "state:attacked": r"under (?:attack|fire|threat)",
    "state:undefended": r"no (?:defenders?|protection|support)|(?:without|lacks) (?:a )?"
    r"(?:defenders?|protection)",
    "state:empty": r"empty|vacant|unoccupied",
    "verdict": r"(?:(?:clearly|completely|much|slightly) )?(?:winning|better|worse|lost|losing)"
    r"(?= *(?:$|[,.;:!]|(?:here|now|after|because|and|but)\b))",
    "verb:sacrifice": rf"{_forms('sacrifice|give up|offer')}|gave up",
    "verb:regain": _forms("win back|regain|recover"),
    "piece": pieces.PATTERN,
    "spoils": r"(?:(?:significant|more|decisive|some) )?material(?! [a-z]*(?:age|ance|ain)\b)|"
    r"(?:the|an) exchange(?! of| on)",
    "square": rf"(?:(?:the|weak|key|central|important|square) )*{pieces.SQUARE}(?:[- ]squares?)?",
    "side": r"(?:white|black)(?:'s)?",
    "verb:flee": f"(?:{_forms('escape')})(?= to )",
    "block": _forms(
        "prevent|stop|avoid|parry|escape|block|rule out|defend against|guard against|"
        "protect against|miss|deny|break|evade|sidestep|deal with|fail to"
    )
    + r"|parries|denies|instead of|rather than|without|out of|unless|why not|(?:better|worse) than",
    "leads": _forms("allow|lead to|run into|walk into|result in|let|enable")
    + r"|(?:loses|fails|losing|due) to|(?:followed|met|answered|refuted) (?:up )?(?:by|with)|"
    "because of",
    "verb:attack": _forms("attack|hit|strike at|strike|kick|harass|go after|chase|menace|prod")
    + "|threatened",
    "verb:aim": _forms(
        "target|eye|aim at|take aim at|pressure|bear down on|point at|x-ray|stare at|challenge"
    )
    + r"|(?:(?:puts?|putting|adds?|adding) )?pressure on|(?:the |an )?attack on",
    "verb:control": _forms("control|cover"),
    "verb:defend": _forms("defend|protect|guard|support|back up|reinforce|overprotect|look after")
    + r"|(?:adds?|adding|gives?|lends?|provides?) (?:extra |more )?"
    r"(?:protection|support) (?:to|for)"
    r"|(?:the|a) (?:only |sole )?(?:defender|guard) of",
    "verb:capture": r"(?:a|the) capture of|took|taken|"
    + _forms(
        "capture|recapture|take|retake|grab|snap off|snap up|remove|eliminate|snatch|snag|gobble up"
    ),
    "verb:fall": "falls?",
    "verb:win": _forms("win|pick up|pick off|net|gain|collect") + "|won",
    "verb:lose": _forms("lose|drop|blunder|cost|give away|throw away") + "|lost",
    "verb:hang": "hangs?",
    "verb:trade": _forms("trade|exchange|swap"),
    "verb:pin": _forms("pin") + r"|(?:stuck |caught )?in an? (?:absolute |relative )?pin",
    "verb:fork": _forms("fork"),
    "verb:skewer": _forms("skewer"),
    "verb:check": _forms("check"),
    "verb:castle": _forms("castle"),
    "verb:promote": _forms("promote"),
    "verb:force": _forms("force|drive"),
    "this": r"(?:this|that|the) (?:[a-z]+ )?(?:move|capture|sacrifice|check)|this",
    "verb:move": _forms(
        "move|retreat|jump|slide|step|flee|run|advance|push|bring|develop|"
        "place|put|land|swing|lift|go|return|come|reposition|relocate|head|hop|travel|shift|"
        "transfer|reroute|centralize|centralise|withdraw"
    )
    + "|went",
    "verb:stand": _forms("stand|sit|occupy") + "|occupies|occupied|located|positioned|posted",
    "state": "|".join(pieces.STATES),
    "threat": _forms("threaten") + r"|(?:the |a )?threats?(?: of| is)?",
    "play": _forms("play|respond|continue|choose|start|begin|follow up|answer with|find")
    + r"|repl(?:y|ies)|response|tr(?:y|ies)|should|must|has to|have to",
    "cannot": r"cannot|can't|can not|can no longer|could not|couldn't|unable to",
    "not": r"not|never|no longer|neither|nor|(?:is|are|does|do|did|was|wo|would|should)n't",
    "nothing": r"nothing|no (?:other )?(?:white |black )?piece|none of [\w' ]{1,20} pieces",
    "no": "no",
    "may": r"can|could|may|might|able to|ready to|potential(?:ly)?|possibly|"
    + _forms("prepare|plan|intend|aim|hope|want|set up|look to|risk|idea|goal"),
    "later": r"then|next|later|eventually|will|would|soon|finally|ultimately|subsequently|follows?",
    "now": r"currently|at the moment|right now|in (?:this|the current) position",
    "skip": r"also|both(?= )|now|still|just|simply|already|even|only|again|does|do|did|back|off|"
    r"at once|at the same time|in turn|here|instead|either|well|left|(?!only)[a-z]{4,}ly",
    "be": r"is|are|was|were|be|been|being|gets?|becomes?|remains?|stays?|'s",
    "have": r"there (?:is|are)|there's|has|have|(?:keeps|retains|maintains)(?= an? )",
    "after": r"after|if|once|when|following",
    "with": r"with|via|using",
    "by": r"by|(?<=falls )to",
    "to": r"to|onto",
    "on": r"on|at|upon",
    "of": r"of|against|between",
    "prep": r"for|from|in|into|near|behind|towards?|through|than|around|along|over",
    "it": r"it|them|they|him|he|she",
    "which": r"which|that|who",
    "and": "and",
    "or": "or",
    "break": r"because|while|whereas|but|so|since|as|although|though|however|where|before|yet|"
    "until|otherwise",
}
