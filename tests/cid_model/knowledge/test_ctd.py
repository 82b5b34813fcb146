import csv
import gzip
import io

import pytest

from cid_model.formats import Refused
from cid_model.knowledge.ctd import COLUMNS, CtdRow, evidence_rows, format_ctd, read_ctd
from cid_model.knowledge.ctd_download import CURATED, download_ctd
from cid_model.knowledge.evidence import INFERRED, MARKER, THERAPEUTIC, EvidenceRow
from cid_model.knowledge.mesh import shipped_mesh
from tests.fake_services import FakeServices
from tests.reading import case, split, stream

CISPLATIN = ("Cisplatin", "D002945", "15663-27-1", "Kidney Diseases", "D007674")
HEADER = "# Fields:\n# ChemicalName,ChemicalID,DiseaseID,DirectEvidence,PubMedIDs\n#\n"


def parse(content):
    return split(read_ctd(stream(content)))


def resaved(**options):
    text = io.StringIO()
    rows = [line.split("\t") for line in case(17).decode().splitlines()]
    csv.writer(text, **options).writerows(row + [""] * (10 - len(row)) for row in rows)
    return text.getvalue()


def test_curated_and_inferred_rows():
    dye = ('5\'-made-up dye #2, "red"', "C000999999", "", "MADE-UP SYNDROME 1", "OMIM:999999")
    assert parse(case(17)) == (
        [
            CtdRow(*CISPLATIN, MARKER, (900000171, 900000172)),
            CtdRow(*CISPLATIN, THERAPEUTIC, (900000173,)),
            CtdRow(*CISPLATIN, INFERRED, (), "GENE1", 4.2),
            CtdRow("Lidocaine", "D008012", "137-58-6", "Catalepsy", "D002375", INFERRED, (), "GENE2", 3.1),
            CtdRow(*dye, INFERRED, (), "GENE3", 5.0),
        ],
        [],
    )


@pytest.mark.parametrize(
    "content",
    [
        gzip.compress(case(17)),
        resaved(),
        resaved(delimiter="\t").encode("utf-16"),
        resaved(delimiter=";", quoting=csv.QUOTE_ALL).replace("4.20", "4,20").encode("utf-8-sig"),
        case(17)[case(17).index(b"ChemicalName") :].rstrip(),
    ],
    ids=["gzip", "CSV", "Unicode text", "semicolons", "bare header"],
)
def test_the_file_as_people_save_it(content):
    assert parse(content) == parse(case(17))


def test_columns_are_read_by_name_and_both_kinds_of_evidence_give_two_rows():
    header = "# PubMedIDs\tNew\tDirectEvidence\tDiseaseID\tChemicalID\n"
    rows, problems = parse(header + "7|10\tx\tmarker/mechanism|therapeutic\tMESH:D007674\tD002945\n")
    assert rows == [CtdRow("", "D002945", "", "", "D007674", kind, (7, 10)) for kind in (MARKER, THERAPEUTIC)]
    assert problems == []


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("A,cisplatin,MESH:D007674,therapeutic,1", "not a MeSH or OMIM ID"),
        ("A,D002945,MESH:D007674,cures,1", "neither marker/mechanism nor therapeutic"),
        ("A,D002945,MESH:D007674,therapeutic,1.2E+07", "not a PMID"),
        ("A,D002945,MESH:D007674,therapeutic", "ends before its PMIDs"),
        ("A,D002945,MESH:D007674,therapeutic,1,2", "more cells"),
        ("A,D002945,MESH:D007674,,1", "neither direct evidence nor an inference gene"),
        ('"A,D002945,MESH:D007674,therapeutic,1', "quote"),
    ],
)
def test_a_bad_row_costs_only_itself(row, cause):
    (good,), (problem,) = parse(f'{HEADER}{row}\n"B",D008012,MESH:D002375,therapeutic,2\n')
    assert (good.chemical, problem.line) == ("D008012", 4)
    assert cause in problem.message


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (case(16), "This is a web page, not a CTD file; download it in a browser and upload it"),
        (case(1), "not one of CTD's chemical-disease files"),
        (b"# Fields:\n# DiseaseName\tDiseaseID\tAltDiseaseIDs\n", "not one of CTD's chemical-disease files"),
        (gzip.compress(case(17))[:-20], "cut short"),
    ],
    ids=["web page", "PubTator", "vocabulary", "cut"],
)
def test_other_files_are_refused(content, cause):
    with pytest.raises(Refused, match=cause):
        parse(content)


def test_evidence_is_curated_and_by_todays_ids(tmp_path):
    path = tmp_path / "ctd.tsv"
    path.write_bytes(case(17) + b"carvedilol\tC043211\t\tHypotension\tMESH:D007022\ttherapeutic\t\t\t\t5\n")
    assert list(evidence_rows(path, shipped_mesh())) == [
        EvidenceRow("D002945", "D007674", MARKER, (900000171, 900000172)),
        EvidenceRow("D002945", "D007674", THERAPEUTIC, (900000173,)),
        EvidenceRow("D000077261", "D007022", THERAPEUTIC, (5,)),
    ]


def test_ctds_own_files(corpora):
    rows, problems = parse((corpora / "ctd" / "CTD_curated_chemicals_diseases.csv.gz").read_bytes())
    kinds = [row.type for row in rows]
    assert (kinds.count(MARKER), kinds.count(THERAPEUTIC), problems) == (69_071, 39_224, [])
    rows, problems = parse((corpora / "ctd" / "CTD_chemicals_diseases.head2016.csv").read_bytes())
    assert ([row.type for row in rows], problems) == ([THERAPEUTIC] + [INFERRED] * 10, [])


def test_the_export_has_ctds_layout():
    rows = [CtdRow(*CISPLATIN, MARKER, (pmid,)) for pmid in (900000202, 95, 900000201, 95)]
    lines = "".join(format_ctd(rows, ["Kidney\ninjury"])).split("\n")
    assert lines[0] == "# Kidney injury"
    assert lines[26:] == [
        "# Fields:",
        "# " + "\t".join(COLUMNS),
        "#",
        "Cisplatin\tD002945\t15663-27-1\tKidney Diseases\tMESH:D007674\tmarker/mechanism\t\t\t\t"
        "900000201|900000202|95",
        "",
    ]


@pytest.mark.parametrize("delimiter", ["\t", ","])
def test_the_export_is_sorted_without_case_and_reads_back(delimiter):
    rows = [
        CtdRow('"red" dye, #2', "C000999999", "", "Made up", "OMIM:999999", MARKER, (1,)),
        CtdRow("aspirin", "D001241", "", "asthma", "D001249", MARKER, (2,)),
        CtdRow("aspirin", "D001241", "", "Pain", "D010146", MARKER, (3,)),
        CtdRow("aspirin", "D001241", "", "Pain", "D010146", THERAPEUTIC, (4,)),
        CtdRow(*CISPLATIN, MARKER, (5,)),
    ]
    assert parse("".join(format_ctd(reversed(rows), ['A "name'] * 40, delimiter))) == (rows, [])


@pytest.mark.parametrize("delimiter", ["\t", ","])
def test_no_cell_of_the_export_is_a_formula(delimiter):
    row = CtdRow("=1+1", "D002945", "", "a\t@b", "D007674", MARKER, (1,))
    lines = format_ctd([row], ['name,=1+1,"=2",\t-3;+4'], delimiter)
    cells = [cell.strip() for cells in csv.reader(lines, delimiter=delimiter) for cell in cells]
    assert "'=1+1" in cells
    assert not any(cell.startswith(tuple("=+-@")) for cell in cells)


def test_a_download_is_written_as_it_comes():
    with FakeServices() as fake:
        fake.ctd_body, file, steps = gzip.compress(case(17)), io.BytesIO(), []
        download_ctd(file, CURATED, fake.ctd_url, lambda *step: steps.append(step))
    assert (file.getvalue(), steps[-1]) == (fake.ctd_body, (len(fake.ctd_body),) * 2)
    assert fake.requests[0].path == "/ctd/CTD_curated_chemicals_diseases.tsv.gz"


@pytest.mark.parametrize(
    ("status", "body", "headers", "cause"),
    [
        (200, case(16), {}, "web page, not a CTD file; download it in a browser"),
        (403, case(16), {}, "answered 403"),
        (0, b"", {}, "can't be reached"),
        (200, b"\x1f\x8b", {"Content-Length": 100}, "broke off"),
    ],
)
def test_a_failed_download_names_its_cause(status, body, headers, cause):
    with FakeServices() as fake:
        fake.fail("ctd", status, body=body, headers=headers)
        with pytest.raises(Refused, match=cause):
            download_ctd(io.BytesIO(), CURATED, fake.ctd_url)
