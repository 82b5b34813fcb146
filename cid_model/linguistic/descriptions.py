"""The features in a curator's words."""

from cid_model.knowledge.mesh import Mesh

DESCRIPTIONS = {
    "CMTXT": "The chemical is “{}”",
    "CBOW": "The chemical's name has “{}”",
    "CPOS": "The chemical's name has a word tagged {}",
    "DMTXT": "The disease is “{}”",
    "DBOW": "The disease's name has “{}”",
    "DPOS": "The disease's name has a word tagged {}",
    "WVNULL": "No verb between them",
    "WVFL": "One verb between them",
    "WVTFL": "The only verb between them is “{}”",
    "WVLFL": "The only verb between them is a form of “{}”",
    "WVF": "The first verb between them is “{}”",
    "WVFLM": "The first verb between them is a form of “{}”",
    "WVL": "The last verb between them is “{}”",
    "WVLLM": "The last verb between them is a form of “{}”",
    "WVO": "A verb between them is “{}”",
    "WVOLM": "A verb between them is a form of “{}”",
    "WBF": "The first word between them is “{}”",
    "WBFLM": "The first word between them is a form of “{}”",
    "WBFPOS": "The first word between them is tagged {}",
    "WBL": "The last word between them is “{}”",
    "WBLLM": "The last word between them is a form of “{}”",
    "WBLPOS": "The last word between them is tagged {}",
    "WBNULL": "No word between them",
    "WBFL": "One word between them",
    "WBTFL": "The only word between them is “{}”",
    "WBLFL": "The only word between them is a form of “{}”",
    "WBTPOS": "The only word between them is tagged {}",
    "BM1F": "The word before them is “{}”",
    "BM1FL": "The word before them is a form of “{}”",
    "BM1L": "The second word before them is “{}”",
    "BM1LL": "The second word before them is a form of “{}”",
    "AM2F": "The word after them is “{}”",
    "AM2FL": "The word after them is a form of “{}”",
    "AM2L": "The second word after them is “{}”",
    "AM2LL": "The second word after them is a form of “{}”",
    "WINT": "Both are in the title",
    "DPR2C": "Parse, from the root to the chemical: {}",
    "DPR2D": "Parse, from the root to the disease: {}",
    "DPC2D": "Parse, shape of the path between them: {}",
    "DPC2DR": "Parse, path between them: {}",
    "DPNS": "Parse, words that link them: {}",
    "VBLS": "Parse, verbs that link them: {}",
    "WCDD": "Parse: one depends directly on the other",
    "WRCD": "Parse: the chemical depends directly on the root",
    "WRDD": "Parse: the disease depends directly on the root",
    "SDIST": "Sentences from the chemical to the disease: {}",
    "CFRQ": "Mentions of the chemical: {}",
    "DFRQ": "Mentions of the disease: {}",
    "WCO": "The article's only chemical",
    "WDO": "The article's only disease",
    "SMBLOCK": "Both are in one section",
    "CFRQB": "Mentions of the chemical before the disease: {}",
    "CMOSTB": "The chemical most mentioned before the disease",
    "CMOST": "The article's most mentioned chemical",
}


def describe(feature: str, mesh: Mesh) -> str:
    name, _, value = feature.partition("=")
    if name in ("CMTXT", "DMTXT"):
        value = mesh.name(value) or value
    return DESCRIPTIONS[name].format(value or "none")
