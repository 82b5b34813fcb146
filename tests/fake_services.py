"""PubTator 3, E-utilities and CTD's downloads on loopback, with the habits of the real services."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit
from xml.sax.saxutils import escape

from cid_model.documents import CHEMICAL, DISEASE, RelationType

WEB_PAGE = b"<!DOCTYPE html>\n<html><body><p>Confirm that you are a person.</p></body></html>"

_RELATION_TYPES = {
    RelationType.CID: "Positive_Correlation",
    RelationType.THERAPEUTIC: "Negative_Correlation",
    RelationType.ASSOCIATION: "Association",
}


class Request(NamedTuple):
    service: str  # "pubtator", "efetch", "esearch" or "ctd".
    method: str
    path: str
    parameters: dict
    time: float


class FakeServices:
    """Use as a context manager. `searches` maps a query to its PMIDs, or to the text of an error."""

    def __init__(self):
        self.searches = {}
        self.ctd_body = WEB_PAGE
        self.requests = []
        self._pubmed, self._pubtator, self._failures = {}, {}, {}
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.fake = self
        base = f"http://127.0.0.1:{self._server.server_port}"
        self.pubtator_url, self.eutils_url, self.ctd_url = f"{base}/pubtator", f"{base}/eutils", f"{base}/ctd"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def add(self, document, pubtator=True):
        """PubMed has the document's text. PubTator 3 has its annotations too, unless `pubtator` is false."""
        self._pubmed[document.id] = document
        if pubtator:
            self._pubtator[document.id] = document

    def fail(self, service, status, times=1, body=WEB_PAGE, headers=None):
        """Answer the next requests in this way. Status 0 drops the connection."""
        self._failures.setdefault(service, []).extend([(status, body, headers or {})] * times)

    def answer(self, method, path, parameters):
        ends = {
            "/publications/export/biocjson": "pubtator",
            "/efetch.fcgi": "efetch",
            "/esearch.fcgi": "esearch",
        }
        service = next((name for end, name in ends.items() if path.endswith(end)), "ctd")
        self.requests.append(Request(service, method, path, parameters, time.monotonic()))
        if self._failures.get(service):
            return self._failures[service].pop(0)
        if service == "ctd":
            return (200, self.ctd_body, {}) if path.startswith("/ctd/") else (404, WEB_PAGE, {})
        status, text = getattr(self, f"_answer_{service}")(parameters)
        return status, text.encode(), {}

    def _answer_pubtator(self, parameters):
        pmids = parameters["pmids"].split(",")
        known = [_pubtator_json(self._pubtator[pmid]) for pmid in sorted(pmids) if pmid in self._pubtator]
        if not known or len(pmids) > 100:
            return 400, json.dumps({"detail": "Could not retrieve publications"})
        return 200, json.dumps({"PubTator3": known})

    def _answer_efetch(self, parameters):
        known = [
            _pubmed_xml(self._pubmed[pmid]) for pmid in parameters["id"].split(",") if pmid in self._pubmed
        ]
        return 200, f'<?xml version="1.0" ?>\n<PubmedArticleSet>{"".join(known)}</PubmedArticleSet>'

    def _answer_esearch(self, parameters):
        hits = self.searches.get(parameters["term"], [])
        if isinstance(hits, str):
            return 200, json.dumps({"esearchresult": {"ERROR": hits}})
        listed = hits[: min(int(parameters.get("retmax", 20)), 9_999)]
        return 200, json.dumps({"esearchresult": {"count": str(len(hits)), "idlist": list(map(str, listed))}})


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        form = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        status, body, headers = self.server.fake.answer(
            self.command, url.path, dict(parse_qsl(url.query or form))
        )
        if status:
            self.send_response(status)
            for name, value in ({"Content-Length": len(body)} | headers).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

    do_POST = do_GET

    def log_message(self, *_):
        pass


def _pubtator_json(document):
    def passage(kind, offset, text):
        annotations = [
            {
                "id": str(index),
                "infons": {"identifier": f"MESH:{m.ids[0]}" if m.ids else "-", "type": m.type},
                "text": m.text,
                "locations": [{"offset": m.start, "length": m.end - m.start}],
            }
            for index, m in enumerate(document.mentions)
            if offset <= m.start < offset + len(text)
        ]
        return {"infons": {"type": kind}, "offset": offset, "text": text, "annotations": annotations}

    title = passage("title", 0, document.title)
    title["infons"] |= {
        "year": str(document.year or ""),
        "journal": f"{document.journal}. 2020. doi: {document.doi}.",
    }
    if not document.journal:
        title["infons"]["journal"] = ""
    relations = [
        {
            "infons": {
                "score": str(r.score or ""),
                "role1": {"identifier": f"MESH:{r.chemical}", "type": CHEMICAL},
                "role2": {"identifier": f"MESH:{r.disease}", "type": DISEASE},
                "type": _RELATION_TYPES[r.type],
            }
        }
        for r in document.relations
    ]
    passages = [title, passage("abstract", len(document.title) + 1, document.abstract)]
    return {"id": document.id, "pmid": int(document.id), "passages": passages, "relations": relations}


def _pubmed_xml(document):
    return f"""
<PubmedArticle><MedlineCitation><PMID Version="1">{document.id}</PMID><Article>
<Journal><JournalIssue><PubDate><Year>{document.year or ""}</Year></PubDate></JournalIssue>
<ISOAbbreviation>{escape(document.journal)}</ISOAbbreviation></Journal>
<ArticleTitle>{escape(document.title)}</ArticleTitle>
<ELocationID EIdType="doi">{escape(document.doi)}</ELocationID>
<Abstract><AbstractText>{escape(document.abstract)}</AbstractText></Abstract>
</Article></MedlineCitation></PubmedArticle>"""
