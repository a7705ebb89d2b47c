import openpyxl
import pytest

from scoring.core.standard import Standard
from scoring.errors import InputError
from scoring.formats.account import Account
from scoring.formats.standards import read_outcomes, read_ranking, read_standard, standard_table, unused_rows


@pytest.fixture
def file(tmp_path):
    def write(text):
        (tmp_path / "input.txt").write_text(text)
        return Account("", tmp_path / "input.txt")

    return write


def sides(standard):
    return [(name, "".join(sorted(yes)), "".join(sorted(no))) for name, yes, no in standard.versions]


def test_a_later_positive_is_an_earlier_negative_only_if_listed_and_withheld_wins(file):
    text = "gene,status\na,GO\nw,GO\nb,round 1\nc,Round 1\nd,last\nb,negative\nd,Negative\nz,negative\nw,withheld\n"
    assert sides(read_standard(file(text))) == [("GO", "a", "bdz"), ("round 1", "abc", "dz"), ("last", "abcd", "z")]


@pytest.mark.parametrize(
    "text",
    [
        "a\tT\nb\tF\nc\tF\n",
        "b 0\na 1\nc 0\n",
        "My screen\n\nORF;Result\na;Yes\nb;no\nc;NO\n",
        'note,Status,Gene ID\n"x, y",TRUE,a\n,FALSE,b\n,FALSE,c\n',
        '"gene"\t"status"\n"1"\t"a"\tTRUE\n"2"\t"b"\tFALSE\n"3"\t"c"\tFALSE\n',
    ],
)
def test_true_and_false_mean_one_tier(file, text):
    assert sides(read_standard(file(text))) == [("positive", "a", "bc")]


def test_a_workbook_with_numbered_tiers(tmp_path):
    book = openpyxl.Workbook()
    for row in (["gene", "tier"], ["a", 1], ["b", 2], ["c", "negative"]):
        book.active.append(row)
    book.save(tmp_path / "s.xlsx")
    assert sides(read_standard(Account("", tmp_path / "s.xlsx"))) == [("1", "a", "c"), ("2", "ab", "c")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a\tT\nb\tT\n", "no negative gene"),
        ("a\tF\nb\tF\n", "no positive gene"),
        ("a\tT\nb\tF\nc\tNA\n", "line 3: the status 'NA' is neither true nor false"),
        ("a\tT\nb\tF\na\tF\n", "line 3: 'a' is both positive and negative"),
        ("gene,status\na,x\nb,\n", "line 3: the status is missing"),
        ("a,x,1\nb,negative,2\n", "line 1: expected a gene and its status"),
        ("".join(f"g{at},0.{at}1\n" for at in range(30)) + "z,negative\n", "over the limit of 20 tiers"),
        ("a,GO\nb,negative\nc,witheld\n", "line 3: the status 'witheld' would be a tier of positives"),
        ("a,GO\nb,negative\nc,NA\n", "line 3: the status 'NA' would be a tier of positives"),
        ("", "no row of data"),
    ],
)
def test_a_bad_standard_is_refused(file, text, message):
    with pytest.raises(InputError, match=message):
        read_standard(file(text))


def test_a_written_standard_reads_back_and_is_no_formula(tmp_path):
    standard = Standard({"=1+1": frozenset(["-a"]), "2": frozenset("b")}, frozenset("bc"), frozenset("w"))
    standard_table(standard).write(tmp_path / "s.csv")
    assert "'-a,'=1+1" in (tmp_path / "s.csv").read_text()
    assert read_standard(Account("", tmp_path / "s.csv")) == standard


def test_a_new_tier_leaves_earlier_versions_as_they_were():
    before = Standard({"old": frozenset("a")}, frozenset("bz"), frozenset("w"))
    after = before.with_tier("new", "abw")
    assert (after.tiers["new"], after.extends(before), before.extends(after)) == ({"b"}, True, False)
    for name, genes, message in (
        ("OLD", "b", "taken"),
        ("negative", "b", "taken"),
        ("x", "aw", "no gene"),
        ("x", "bz", "no negative"),
    ):
        with pytest.raises(InputError, match=message):
            before.with_tier(name, genes)


@pytest.mark.parametrize(
    "text",
    [
        "a\t-1.5\nb\t-2\n",
        "AUTHOR\tZ\nMODEL\t1\nKEYWORDS\tmachine learning, x\na\t-1.5\nb\t-2\nEND\n",
        "Results\nlocus;log odds\na;-1,5\nb;-2\nc;NA\n",
        "rank,score,gene\n1,-1.5,a\n2,-2,b\n3,,c\n",
        "gene,rank\na,1.5\nb,2\n",
    ],
)
def test_ranked_lists_as_they_come(file, text):
    assert read_ranking(file(text)) == {"a": -1.5, "b": -2}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a\t1\nb\thigh\n", "line 2: the score 'high' is not a number"),
        ("a\t1\nb\tinf\n", "line 2: the score 'inf' is not a number"),
        ("a\t1\nb\t2\na\t3\n", "line 3: 'a' has two different scores"),
        ("a\t987\nb\t1,234\n", "line 2: the comma in '1,234'"),
        ("a\tGO:1\t0.5\n", "no row has a gene and a value"),
        ("a\t1\nb\n", "line 2: this row has no score"),
    ],
)
def test_a_bad_list_is_refused(file, text, message):
    with pytest.raises(InputError, match=message):
        read_ranking(file(text))


def test_an_ambiguous_name_is_reported_and_never_guessed(file):
    account = file("x\t1\ny\t3\nboth\t9\n")
    assert read_ranking(account, {"x": "A", "y": "A", "both": "AB"}.get) == {"A": 3}
    assert unused_rows(account) == ["input.txt: 1 row not used, the name fits several genes (line 3, 'both')."]


def test_only_a_plain_list_confirms_all_of_its_genes(file):
    assert read_outcomes(file("gene\na\nb\n")) == {"a": True, "b": True}
    assert read_outcomes(file("gene,effect,confirmed\na,1,yes\nb,0,no\n")) == {"a": True, "b": False}
    with pytest.raises(InputError, match="column headed confirmed"):
        read_outcomes(file("gene,result\na,yes\nb,no\n"))
