import doctest

import pytest
from pandas.testing import assert_frame_equal

import funcarena.cafa
from funcarena.cafa import cafa_eval, write_results
from scoring.errors import InputError


def inputs(case):
    return [str(case.folder / name) for name in ("o.obo", "pred", "truth")]


def test_the_example_runs(case):
    assert doctest.testmod(funcarena.cafa) == (0, 4)


@pytest.mark.filterwarnings("ignore:The inplace keyword")
@pytest.mark.parametrize(
    ("seed", "weighted", "rest"),
    [(1, False, ()), (2, True, (True, "pred", "fill", None, 0.05, 1)), (3, True, (False, "gt", "max", None, 0.1))],
)
def test_the_data_frames_are_cafaevals(case, seed, weighted, rest):
    case.randomize(seed)
    arguments = (*inputs(case), str(case.folder / "ia") if weighted else None, *rest)
    every, best = cafa_eval(*arguments)
    their_every, their_best = pytest.importorskip("cafaeval.evaluation").cafa_eval(*arguments)
    assert [measure for measure in best if measure != "s_w"] == list(their_best)
    for ours, theirs in [(every, their_every), *((best[measure], their_best[measure]) for measure in their_best)]:
        assert_frame_equal(ours, theirs.sort_index().rename(lambda tau: round(tau, 9), level="tau"))


def test_write_results_writes_the_commands_files(case):
    case.randomize(4)
    files = {"ia": case.folder / "ia", "toi": case.folder / "toi", "known": case.folder / "known"}
    case.run("-th_step", 0.2, "-max_terms", 3, *(word for name in files for word in (f"-{name}", files[name])))
    write_results(*cafa_eval(*inputs(case), max_terms=3, th_step=0.2, **files), case.folder / "ours", 0.2)
    ours, commands = ({one.name: one.read_text() for one in (case.folder / name).iterdir()} for name in ("ours", "out"))
    assert ours == commands
    assert len(ours) == 7


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"norm": "all"}, "norm must be one of cafa, pred, gt, not 'all'"),
        ({"prop": "min"}, "prop must be one of max, fill"),
        ({"max_terms": 0}, "max_terms must be at least 1"),
        ({"n_cpu": -1}, "0 for every core"),
        ({"ia": "one", "ia_from": "other"}, "not both"),
    ],
)
def test_a_bad_argument_is_named(case, options, cause):
    with pytest.raises(InputError, match=cause):
        cafa_eval(*inputs(case), **options)
