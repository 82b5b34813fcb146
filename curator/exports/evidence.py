"""The evidence file: one row for each accepted pair of each article."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache

from cid_model.formats.tables import defused
from curator.accounts.models import User
from curator.corpus.models import Article
from curator.exports.ctd import INVENTED
from curator.exports.selection import Accepted, Selection
from curator.extraction.models import Prediction
from curator.review.models import OUTCOME_OF, Decision
from curator.review.verdicts import Log, logs

COLUMNS = (
    *("PMID", "ArticleID", "DOI"),
    *("ChemicalName", "ChemicalID", "DiseaseName", "DiseaseID", "DirectEvidence"),
    *("Sentence", "Curator", "DecidedAt", "Model", "Score", "Note"),
)


def write_evidence(selection: Selection, batches: Iterable[list[Accepted]], delimiter: str) -> Iterator[str]:
    if delimiter == ",":
        yield "\ufeff"  # Without it, Excel garbles Greek letters.
    if selection.collection.is_demo:
        yield f"# {INVENTED}\n"
    yield _table([COLUMNS], delimiter)
    usernames = dict(User.objects.values_list("pk", "username"))
    for batch in batches:
        yield _table(_rows(batch, usernames), delimiter)


def _rows(batch: list[Accepted], usernames: Mapping[int, str]) -> Iterator[Sequence[str]]:
    by_candidate = logs(Decision.objects.filter(candidate__in=[row.candidate for row in batch]))
    grounds = {row.candidate: _grounds(by_candidate[row.candidate], row.outcome) for row in batch}
    on_screen = Prediction.objects.filter(pk__in=[d[-1].prediction_id or 0 for d in grounds.values() if d])
    predictions = {
        pk: (model, sorted(sentences[: 1 if shared else 2]))
        for pk, model, sentences, shared in on_screen.values_list("pk", "model", "sentences", "same_sentence")
    }
    papers = Article.objects.filter(pk__in={row.article for row in batch})
    articles = {pk: rest for pk, *rest in papers.values_list("pk", "label", "doi", "title", "abstract")}
    name = cache(_cell)
    for row in batch:
        decisions = grounds[row.candidate]
        if not decisions:  # Taken back while the file was being written.
            continue
        last = decisions[-1]
        label, doi, title, abstract = articles[row.article]
        model, spans = predictions.get(last.prediction_id or 0, ("", []))
        text = f"{title} {abstract}"
        sentence = " … ".join(text[start:end] for start, end, _ in spans)
        yield (
            *(str(row.pmid or ""), _cell(label), _cell(doi)),
            *(name(row.chemical_name), name(row.chemical), name(row.disease_name)),
            name(row.disease if ":" in row.disease else f"MESH:{row.disease}"),
            row.type,
            _cell(sentence),
            name("|".join(dict.fromkeys(usernames.get(d.curator_id, "") for d in decisions))),
            last.judged_at.isoformat(timespec="seconds"),
            name(model),
            "" if last.score is None else f"{last.score:.4f}",
            _cell(" | ".join(d.note for d in decisions if d.note)),
        )


def _grounds(log: Log, outcome: str) -> list[Decision]:
    """The standing decisions that say what the outcome says, the newest last."""
    standing = [*log.verdicts, log.ruling] if log.ruling else log.verdicts
    return sorted((d for d in standing if OUTCOME_OF[d.verdict] == outcome), key=lambda d: d.judged_at)


def _cell(text: str) -> str:
    """On one line, so that tools that read by line see one row a relation."""
    return defused(" ".join(text.split())) if text else ""


def _table(rows: Iterable[Sequence[str]], delimiter: str) -> str:
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=delimiter, lineterminator="\n").writerows(rows)
    return buffer.getvalue()
