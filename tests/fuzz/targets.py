"""Each reader with sound files to start from. Whatever a reader accepts must also keep its promises."""

import io
from functools import cache

import numpy as np
import pyarrow as pa
from pyarrow import parquet
from scipy import sparse

from scoring.core.arrays import Pairs
from scoring.core.axis import Axis
from scoring.core.ontology import Ontology, Term
from scoring.core.sets import EvaluationSet, SetKind
from scoring.formats import cafa_inputs, datasets
from scoring.formats.account import Account, RowFate
from scoring.formats.annotations import read_annotations
from scoring.formats.ontologies.obo import write_obo
from scoring.formats.ontologies.read import read_ontology
from scoring.formats.predictions.cafa import CafaPolicy, read_cafa
from scoring.formats.predictions.read import read_predictions
from scoring.formats.standards import read_ranking, read_standard
from scoring.formats.text import read_rows
from scoring.measures.per_gene.sweep import SweepRules
from scoring.measures.per_gene.thresholds import Thresholds
from scoring.measures.per_term.results import measure
from scoring.studies.assays.petite import petite_assay
from scoring.studies.assays.wells import read_wells
from tests.scoring.formats import samples

GENES, TERMS = ["A", "B", "C"], ["T:1", "T:2"]
SCORES = np.array([[0.5, 0], [1, 0.25], [0.125, 0.75]])
TRUTH = EvaluationSet("fuzz", SetKind.HELD_OUT, np.arange(3), Pairs.of([0, 1], [0, 1]))
ONTOLOGY = Ontology.of([Term("T:1", "", "a"), Term("T:2", "", "a", ("T:1",))], {"T:20": "T:2"})
PAIRS = ["A\tT:1\t0.5\nB\tT:1\t1\nB\tT:2\t0.25\n", "AUTHOR x\nA T:1 0.5\nB Text 0.5 binds\nC T:2 1e-3\nEND\n"]
PAIRS += ['"gene";"term";"score"\n"A";"T:1";0,5\n"B";"T:2";NA\n']
DENSE = ["gene\tT:1\tT:2\nA\t0.5\t0\nB\t1\t0.25\nC\t\t0.75\n", '"A","B","C"\n"T:1",0.5,1,NA\n"T:2",0,0.25,0.75\n']
PETITE = "plate\tgene\tpetite\ttotal\n" + "".join(
    f"1\t{gene}\t{count + more}\t200\n" for gene, count in (("wild type", 40), ("A", 90)) for more in range(3)
)
GROWTH = "medium\twell\tgene\t" + "\t".join(map(str, range(10))) + "\n"
GROWTH += "".join(
    f"{medium}\t{well}" + "".join(f"\t0.{hour}5" for hour in range(10)) + "\n"
    for medium in ("glucose", "glycerol")
    for well in ("A1\twild type", "B2\tA")
)


def ontology(path):
    read = read_ontology(path)
    read.branches[0].graph.implied(Pairs.of([0], [0]))
    write_obo(path.with_name("again.obo"), read)
    again = read_ontology(path.with_name("again.obo"))
    assert (again.terms, again.successors) == (read.terms, read.successors)


def every_row_counted(reader, kept=len):
    def target(path):
        account = Account("fuzz", path)
        assert kept(reader(path, account)) + account.rows(*RowFate) == len(list(read_rows(path)))

    return target


def predictions(path):
    read = read_predictions(path, Axis(GENES), Axis(TERMS))
    assert read.scores.shape == SCORES.shape
    assert ((read.dense() >= 0) & (read.dense() <= 1)).all()
    measures = measure(read.scores, read.attempted, TRUTH).measures
    assert ((measures >= 0) & (measures <= 1 + 1e-12)).all()
    assert np.array_equal(measures, measure(np.array(read.dense(), float), read.attempted, TRUTH).measures)


def cafa_predictions(path):
    targets, terms, scores = read_cafa(path, CafaPolicy(ONTOLOGY, {"A": 0, "B": 1}), SweepRules(Thresholds()).map)
    assert {*targets.tolist(), *terms.tolist()} <= {0, 1}
    assert ((scores >= 0) & (scores <= 1)).all()


def cafa_truth(path):
    assert set(cafa_inputs.read_pairs(path, ONTOLOGY).terms.tolist()) <= {0, 1}


def accretion(path):
    assert 0 <= cafa_inputs.read_accretion(path, ONTOLOGY).min() < np.inf


def standard(path):
    last = read_standard(Account("fuzz", path)).versions[-1]
    assert last.positives
    assert last.negatives
    assert last.positives.isdisjoint(last.negatives)


def ranking(path):
    assert np.isfinite(list(read_ranking(Account("fuzz", path)).values())).all()


def growth(path):
    wells = read_wells(path)
    assert np.nanmin(wells.densities) > 0
    assert np.array_equal(np.isfinite(wells.hours), np.isfinite(wells.densities))


def saved(save):
    content = io.BytesIO()
    save(content)
    return content.getvalue()


@cache
def targets():
    """By name: a function of a path, and the files to damage."""
    annotations = [samples.gaf(), samples.gpad("1.1"), samples.gpad("2.0"), "gene,term,code\nA,T:1,IDA\nB,T:2,IEA\n"]
    matrices = ["\tt1\tt2\nA\t1.5\t\nB\t-2\t3\n", "YORF;NAME;GWEIGHT;t1\nEWEIGHT;;;1\nA;a;1;1,5\nB;b;1;2\n"]
    workbook = samples.workbook([["gene", "t1"], ["A", 0.5], ["B", 2]])
    dense = pa.table({"gene": GENES, "T:1": SCORES[:, 0], "T:2": SCORES[:, 1]})
    long = pa.table({"gene": GENES, "term": ["T:1"] * 3, "score": SCORES[:, 0]})
    matrix = every_row_counted(datasets.read_matrix, lambda read: len(read.names))
    return {
        "obo": (ontology, [samples.obo()]),
        "obograph": (ontology, [samples.obograph()]),
        "owl": (ontology, [samples.owl()]),
        "annotations": (every_row_counted(read_annotations), annotations),
        "edges": (every_row_counted(datasets.read_edges), ["gene,other,weight\nA,B,0.5\nB,C,\n", "A B\nB C\n"]),
        "properties": (every_row_counted(datasets.read_properties), ['gene,trait\nA,"slow,\nsmall"\nB,\nC,x\n']),
        "matrix": (matrix, matrices),
        "workbook": (matrix, [workbook]),
        "text-predictions": (predictions, PAIRS + DENSE),
        "npy": (predictions, [saved(lambda file, kind=kind: np.save(file, SCORES.astype(kind))) for kind in "efd"]),
        "npz": (
            predictions,
            [
                saved(lambda file, f=f: sparse.save_npz(file, sparse.coo_array(SCORES).asformat(f)))
                for f in ("csr", "coo")
            ],
        ),
        "parquet": (predictions, [saved(lambda file, t=t: parquet.write_table(t, file)) for t in (dense, long)]),
        "cafa-predictions": (cafa_predictions, PAIRS),
        "cafa-truth": (cafa_truth, ["A\tT:1\nB\tT:20\n", "target,term\nA,T:2\n"]),
        "standard": (standard, ["gene\tstatus\nA\told\nB\tnew\nC\tnegative\nD\twithheld\n", "A,T\nB,F\n"]),
        "ranking": (ranking, ["gene\tscore\nA\t0.5\nB\t-12.25\nC\t3\n", "AUTHOR x\nA 0.5\nB 1\nEND\n"]),
        "petite": (petite_assay, [PETITE]),
        "growth": (growth, [GROWTH]),
        "accretion": (accretion, ["T:1\t0.0\nT:2\t3.25\n", "term;bits\nT:2;1,5\n"]),
    }
