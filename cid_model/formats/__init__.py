"""Files to documents and back, with problems as data."""

from cid_model.formats.problems import PmidList, Problem, Record, Refused
from cid_model.formats.reading import read, read_documents, read_records, without_repeats

__all__ = [
    "PmidList",
    "Problem",
    "Record",
    "Refused",
    "read",
    "read_documents",
    "read_records",
    "without_repeats",
]
