"""PubMed's XML, from efetch or the baseline files: journal articles and book chapters."""

from collections.abc import Iterator
from typing import TextIO

from cid_model.formats import fields, xml_records
from cid_model.formats.drafts import Draft
from cid_model.formats.problems import Problem, Record, counted
from cid_model.formats.xml_records import Element, text_of

RECORDS = ("PubmedArticle", "PubmedBookArticle", "DeleteCitation")


def read(text: TextIO) -> Iterator[Record | Problem]:
    for item in xml_records.records(text, RECORDS, "PMID"):
        if isinstance(item, Problem):
            yield item
        elif item.element.tag == "DeleteCitation":
            withdrawn = counted(len(item.element), "PMID")
            yield Problem(item.line, "", f"The list of {withdrawn} that PubMed withdrew is ignored.", "note")
        else:
            yield from _draft(item.line, item.element).finish()


def _draft(line: int, record: Element) -> Draft:
    # The paths are exact because the references and comments have PMIDs and DOIs of their own.
    def first(*paths: str) -> str:
        return next(filter(None, (fields.one_line(text_of(record.find(path))) for path in paths)), "")

    article = "MedlineCitation/Article" if record.tag == "PubmedArticle" else "BookDocument"
    book_title = f"{article}/Book/BookTitle"
    sections = record.findall(f"{article}/Abstract/AbstractText")
    sections = sections or record.findall("*/OtherAbstract[@Language='eng']/AbstractText")
    return Draft(
        line,
        first("*/PMID"),
        title=first(f"{article}/ArticleTitle", f"{article}/VernacularTitle", book_title),
        abstract=" ".join(filter(None, map(_labelled, sections))),
        journal=first(f"{article}/Journal/ISOAbbreviation", f"{article}/Journal/Title", book_title),
        year=fields.year(first(f"{article}/Journal/JournalIssue/PubDate/*", f"{article}/Book/PubDate/*")),
        doi=fields.doi(first("*/ArticleIdList/ArticleId[@IdType='doi']", "*/*/ELocationID[@EIdType='doi']")),
    )


def _labelled(section: Element) -> str:
    label = section.get("Label", "").strip()
    return fields.one_line(
        f"{label}: {text_of(section)}" if label not in ("", "UNLABELLED") else text_of(section)
    )
