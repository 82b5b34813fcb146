"""Articles from NCBI's services, by PMID or by PubMed search."""

from cid_model.ncbi.client import EUTILS_URL, PUBTATOR_URL, SEARCH_LIMIT, Ncbi, Unreachable
from cid_model.ncbi.service import NcbiError

__all__ = ["EUTILS_URL", "PUBTATOR_URL", "SEARCH_LIMIT", "Ncbi", "NcbiError", "Unreachable"]
