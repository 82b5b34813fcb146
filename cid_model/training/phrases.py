"""How denials are worded: a pattern that finds real ones in training text, and sentences to add to it.

In a sentence, one of each (a|b) is drawn, innermost first. {chemical} and {disease} are the article's own.
{new_chemical} and {new_disease} are not in it yet.
"""

import re

from cid_model.documents import Mention

_BEFORE = re.compile(
    r"\b(no|none|neither|(?<!or )without|denied|(absence|lack|free|devoid) of|negative for"
    r"|(not|never|failed to) (\w+ly )?(caus|induc|produc|provok|elicit|develop|ha[dv]|show|exhibit"
    r"|experienc|observ|find|reveal|result|lead|accompan|associated)\w*)\b(?P<gap>[^.;:()]{0,70})$",
    re.IGNORECASE,
)
# Between the denial and the disease, these show that something else is denied.
_DOUBT = re.compile(
    r"differ|effect|chang|affect|influenc|alter|prevent|reduc|creas|protect|improv|relat|recur|relaps|other"
    r"|further|induced|history .*developed|, (an?|with) "
    r"|\b(but|and|wh\w+|although|except|on|for|to|against|than|because|after|during|that)\b",
    re.IGNORECASE,
)
_AFTER = re.compile(
    r"( (or|and) [\w -]{1,30})? (did not (occur|develop)|(was|were) (absent|ruled out"
    r"|(not|never) (seen|observed|found|noted|detected|reported|present|encountered)))"
)


def is_denied(text: str, mention: Mention) -> bool:
    before = _BEFORE.search(text, max(0, mention.start - 100), mention.start)
    return bool((before and not _DOUBT.search(before["gap"])) or _AFTER.match(text, mention.end))


_WHO = "(the patient|she|he|patients|the animals|these rats|the subjects|the child|the treated group)"
_NOBODY = "(no patient|none of the (patients|rats|subjects|animals|children)|neither group|no one|none)"
_SEEN = "(seen|observed|found|noted|detected|reported|recorded|present|evident|encountered|documented)"
_WHEN = (
    "(|||| during (the study|treatment|follow-up)| at (any|this|the highest) dose| in (either|this) group"
    "| (after|with|during treatment with|in those given) {chemical}| on (admission|examination))"
)
_LEAD = "(||||however, |in contrast, |notably, |moreover, |in this study, |we found that )"
_CAUSE = "(cause|induce|produce|provoke|elicit|lead to|result in|(increase|raise) the (risk|incidence) of)"
_CAUSED = "(caused|induced|produced|provoked|elicited|led to|resulted in|increased the (risk|incidence) of)"
_SIGN = (
    "(|||(evidence|signs|cases|episodes|symptoms) of |(significant|clinical|overt|serious) )"
    "(||||(sedation|weight loss|abnormal findings|complications|rash, pain,) or )"
)
_LINKED = "(associated with|related to|linked to|a risk factor for|followed by|a cause of)"
_HAD = "(had|developed|showed|experienced|reported|exhibited)"
_HAVE = "(have|develop|show|experience|report|exhibit|complain of)"
_DOSE = "(||| alone| treatment| use| at (this dose|10 mg/kg|therapeutic doses))"

# The new concept is in no relation.
DENIALS = (
    f"{_LEAD}there (was|were) no {_SIGN}{{new_disease}}{_WHEN}.",
    f"{_LEAD}no {_SIGN}{{new_disease}} ((was|were) {_SEEN}|occurred|developed){_WHEN}.",
    f"{_LEAD}{{new_disease}} ((was|were) (not|never) {_SEEN}|did not (occur|develop|appear)){_WHEN}.",
    f"{_LEAD}{{new_disease}} (was|were|had been) (absent|excluded|ruled out)(| by (tests|imaging)).",
    f"{_LEAD}{_WHO} (did not {_HAVE}|never {_HAD}|{_HAD} no|denied) {_SIGN}{{new_disease}}{_WHEN}.",
    f"{_LEAD}{_NOBODY} {_HAD} {_SIGN}{{new_disease}}{_WHEN}.",
    f"{_LEAD}we (did not (observe|find|see)|(found|saw|observed) no) {_SIGN}{{new_disease}}{_WHEN}.",
    f"{_LEAD}{{chemical}}{_DOSE} (did not|does not|failed to) {_CAUSE} {_SIGN}{{new_disease}}.",
    f"{_LEAD}{{chemical}}{_DOSE} ({_CAUSED} no|(was|is) not {_LINKED}) {{new_disease}}.",
    f"{_LEAD}no (association|link|relation) (was {_SEEN} |)between {{chemical}} and {{new_disease}}.",
    f"{_LEAD}{{chemical}} {_CAUSED} {{disease}}(, but not| but no| without| and not) {{new_disease}}.",
    f"{_LEAD}(treatment|{{chemical}}) was (given|tolerated) (without|with no) {_SIGN}{{new_disease}}.",
    f"{_WHO} (had|reported) (no|a|a family|a past|no known|a remote) history of {{new_disease}}.",
    "(her|his|the patient's) (mother|father|sister|brother) (had|died of|suffered from) {new_disease}.",
    "(patients|subjects|those) with (|known |a history of ){new_disease} were (excluded|not enrolled).",
    f"{_LEAD}{{new_chemical}}{_DOSE} (did not|does not|failed to) {_CAUSE} {{disease}}.",
    f"{_LEAD}{{new_chemical}}{_DOSE} (was|is) not {_LINKED} {{disease}}.",
    f"{_LEAD}{{chemical}}(, but not|, unlike) {{new_chemical}}, {_CAUSED} {{disease}}.",
    f"{_WHO} (had not (taken|received)|had never (taken|used)|denied (taking|using)) {{new_chemical}}.",
)

# These keep their scores. Without them, a reader would learn to doubt every "not", or every added name.
OTHERS = (
    f"{_LEAD}there (was|were) (also |){_SIGN}{{new_disease}}{_WHEN}.",
    f"{_LEAD}{_SIGN}{{new_disease}} ((was|were) (also |often |){_SEEN}|occurred|developed){_WHEN}.",
    f"{_LEAD}({_WHO}|(two|three|most|some) of the (patients|rats)) {_HAD} {_SIGN}{{new_disease}}{_WHEN}.",
    f"{_LEAD}{{chemical}}{_DOSE} ((also |){_CAUSED}|(can|may|did) {_CAUSE}) {_SIGN}{{new_disease}}.",
    f"{_LEAD}{{chemical}}{_DOSE} (was|is) (also |strongly |){_LINKED} {{new_disease}}.",
    f"{_LEAD}{{chemical}} {_CAUSED} (not only {{disease}} but also|{{disease}} and) {{new_disease}}.",
    f"{_LEAD}{{new_chemical}}{_DOSE} (also |){_CAUSED} {{disease}}.",
    f"{_LEAD}{{new_chemical}}(, but not|, unlike) (saline|placebo|the vehicle), {_CAUSED} {{disease}}.",
    f"{_LEAD}{{chemical}} {_CAUSED} {{new_disease}}(, but no deaths| without other signs| but not pain).",
    "{new_disease} (developed|occurred) after {chemical}, and (did not (resolve|improve)|was not reversed).",
    "{new_disease} (caused|induced) by {chemical} (was not|has not been) (prevented|reversed|described).",
    "(saline|pretreatment|the diet) (did not|failed to) (prevent|reduce) {chemical}-induced {new_disease}.",
    f"(no other cause|no recurrence) of {{disease}} was {_SEEN}(| after {{chemical}} was stopped).",
    f"{_LEAD}{{disease}} (did not (recur|resolve|improve)|was not {_SEEN} (in controls|at lower doses)).",
    f"{_WHO} had no (|previous |family )history of {{disease}}.",
)
