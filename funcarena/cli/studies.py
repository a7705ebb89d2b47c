"""Commands for gold standards that grow, laboratory assays, and the robustness of a leaderboard."""

from pathlib import Path

import click

from funcarena.cli import parameters
from scoring.errors import InputError
lazy from anonymize.config import AnnotationRules
lazy from anonymize.laboratory import laboratory_order
lazy from anonymize.sets.knowledge import Knowledge
lazy from anonymize.sets.standards import derive_from_files
lazy from anonymize.sources.naming import naming_within, open_naming, table_names
lazy from funcarena.cli import display, study_output
lazy from scoring.built.private import BuiltChallenge
lazy from scoring.built.release import Release
lazy from scoring.core.version_labels import VersionLabels
lazy from scoring.formats.account import Account
lazy from scoring.formats.ontologies.read import read_ontology
lazy from scoring.formats.standards import (
    Naming,
    ranking_table,
    read_confirmed,
    read_outcomes,
    read_standard,
    unused_rows,
)
lazy from scoring.leaderboard.score_files import entry_names
lazy from scoring.methods.one_term import TermMethods, by_gene
lazy from scoring.robustness.experiment import robustness_of_files
lazy from scoring.studies.assays.growth import growth_assay
lazy from scoring.studies.assays.petite import petite_assay
lazy from scoring.studies.derive import released_standard
lazy from scoring.studies.loop import run_study
lazy from scoring.studies.ranked_lists import compare_files

study = click.Group("study", help="Predict one function, choose genes to test, and grow its gold standard.")
assay = click.Group("assay", help="Turn laboratory measurements into a verdict for each gene.")

standard_file = parameters.path("standard", "STANDARD", "Gene and status: a tier, negative or withheld.")
measurements = parameters.path("file", "FILE", "CSV, tab-separated text or a workbook.")
out_folder = parameters.out("DIR", "Gets the tables and figures.")
out_file = parameters.out("FILE", "Tab-separated, unless it ends in .csv.")
identifier_file = parameters.path_option("--identifiers", "FILE", "A table of each gene's id and other names.")
identifier_columns = click.option(
    "--columns", default="", metavar="1,4,5", help="The identifier columns to use, the id first. Default: all."
)
term_option = click.option("--term", required=True, metavar="TERM", help="Such as GO:0007005.")
expression_option = click.option(
    "--expression", multiple=True, metavar="NAME", help="A matrix for MEFIT and SPELL; may be repeated. Default: all."
)
wild_type_option = click.option(
    "--wild-type", default="", metavar="NAME", help="The wild type's name, if it is not WT or wild type."
)


@click.command()
@standard_file
@parameters.path("files", "FILE...", "For each method, genes and their scores.")
@out_folder
@identifier_file
@identifier_columns
@click.option("--ensemble", is_flag=True, help="Add the lists' ensemble, fitted to the first tier.")
def standards(
    standard: Path, files: tuple[Path, ...], out: Path, identifiers: Path | None, columns: str, ensemble: bool
) -> None:
    """Compare ranked gene lists under each version of a gold standard."""
    findings = compare_files(standard, entry_names(files), _naming(identifiers, columns), ensemble)
    study_output.deliver(findings, out, [standard, *files])


@click.command()
@parameters.built_folder
@parameters.entry_files
@out_folder
@click.option("--set", "set_name", metavar="NAME", help="Default: the first, held-out.")
def robustness(folder: Path, files: tuple[Path, ...], out: Path, set_name: str | None) -> None:
    """Show how often entries keep their order when known positives are hidden."""
    built = BuiltChallenge(folder)
    if set_name is not None and set_name not in built.sets:
        raise InputError(f"there is no set {set_name!r}; choose from {', '.join(built.sets)}")
    truth = built.sets[set_name or next(iter(built.sets))]
    study_output.deliver(robustness_of_files(built, truth, entry_names(files)), out, files)


@study.command()
@parameters.path("ontology", "ONTOLOGY", "Every snapshot is read in this one.")
@click.argument(
    "snapshots", metavar="[TIER=]FILE...", nargs=-1, required=True, help="Annotation files, the earliest first."
)
@term_option
@out_file
@click.option("--first", metavar="[TIER=]FILE", help="A list of genes as the first tier.")
@click.option("--withhold", metavar="TERM", multiple=True, help="Leave its genes out; may be repeated.")
@identifier_file
@identifier_columns
@click.option("--experimental", is_flag=True, help="Keep only experimental evidence.")
def derive(
    ontology: Path,
    snapshots: tuple[str, ...],
    term: str,
    out: Path,
    first: str | None,
    withhold: tuple[str, ...],
    identifiers: Path | None,
    columns: str,
    experimental: bool,
) -> None:
    """Derive a gold standard from a term: each snapshot adds a tier."""
    tiers = dict(map(_tier_and_file, snapshots))
    if len(tiers) < len(snapshots):
        raise InputError("two snapshots would give their tiers one name; name them as in 2017=FILE")
    rules = AnnotationRules(evidence="experimental" if experimental else "any")
    names, listed = table_names(identifiers, columns), _tier_and_file(first) if first else None
    derived, accounts = derive_from_files(read_ontology(ontology), term, tiers, names, rules, withhold, listed)
    study_output.deliver_standard(derived, accounts, out)
    for name in (name for name in tiers if name not in derived.tiers):
        print(f"{name} adds no gene, so it makes no tier.")


@study.command()
@click.argument("method", help="One of biopixie, mefit, spell, ensemble.")
@parameters.release_folder
@term_option
@out_file
@expression_option
def rank(method: str, folder: Path, term: str, out: Path, expression: tuple[str, ...]) -> None:
    """Rank a release's genes for one term, from its released annotations."""
    release = Release(folder)
    methods, known = TermMethods(release, expression), released_standard(release, term).versions[0]
    ranking = by_gene(methods.rank(method.lower(), *VersionLabels.of(known, release.genes.names)), release.genes.names)
    ranking_table(ranking).write(out)
    print(f"Wrote {len(ranking):,} genes to {out}, learned from {len(known.positives):,} positives.")


@study.command()
@parameters.built_folder
@standard_file
@term_option
@out_folder
@parameters.path_option("--tested", "FILE", "Genes not to test again, unless inconclusive.", multiple=True)
@click.option("--plates", type=click.IntRange(1, 50), default=4, help="96-well plates to fill.")
@click.option("--controls", type=click.IntRange(0, 11), default=1, help="Positive controls among a plate's 12 mutants.")
@expression_option
def run(
    folder: Path,
    standard: Path,
    term: str,
    out: Path,
    tested: tuple[Path, ...],
    plates: int,
    controls: int,
    expression: tuple[str, ...],
) -> None:
    """Train the three methods on each version of a standard, compare them, and lay out the next plates."""
    built = BuiltChallenge(folder)
    known, accounts = Knowledge.load(built), [Account("", path) for path in (standard, *tested)]
    naming = naming_within(known.names, known.rows)
    gold = read_standard(accounts[0], naming)
    done = {gene for account in accounts[1:] for gene in read_outcomes(account, naming)}
    order = laboratory_order(known, term, plates, controls, done)
    with display.steps() as progress:
        findings = run_study(built, gold, order, expression, progress=progress)
    findings.notes += [note for account in accounts for note in unused_rows(account)]
    study_output.deliver(findings, out, [account.file for account in accounts])


@study.command()
@standard_file
@parameters.path("files", "FILE...", "An assay's verdicts, or a list of genes.")
@click.option("--tier", required=True, metavar="NAME", help="The new tier's name.")
@out_file
@identifier_file
@identifier_columns
def grow(standard: Path, files: tuple[Path, ...], tier: str, out: Path, identifiers: Path | None, columns: str) -> None:
    """Make confirmed genes the next tier of a standard."""
    naming, accounts = _naming(identifiers, columns), [Account("", path) for path in (standard, *files)]
    before = read_standard(accounts[0], naming)
    confirmed = {gene for account in accounts[1:] for gene in read_confirmed(account, naming)}
    study_output.deliver_standard(before.with_tier(tier, confirmed), accounts, out)
    if new := sorted(confirmed.difference(before.genes)):
        print(f"{len(new):,} of the genes were not in the standard under any status, such as {', '.join(new[:3])}.")


@assay.command()
@measurements
@out_file
@wild_type_option
def petite(file: Path, out: Path, wild_type: str) -> None:
    """Test petite frequencies against wild type. FILE has gene, petite, and total or grande."""
    study_output.deliver_verdicts(petite_assay(file, wild_type), out, [file])


@assay.command()
@measurements
@out_file
@parameters.path_option("--layout", "FILE", "Plate, well and gene, if FILE has no genes.")
@wild_type_option
def growth(file: Path, out: Path, layout: Path | None, wild_type: str) -> None:
    """Class growth defects in glycerol against glucose. FILE has plate, medium, well, gene, time and density."""
    study_output.deliver_verdicts(growth_assay(file, layout, wild_type), out, [file, layout or file])


def _naming(identifiers: Path | None, columns: str) -> Naming:
    return open_naming(table_names(identifiers, columns))


def _tier_and_file(argument: str) -> tuple[str, Path]:
    name, named, path = argument.partition("=")
    if named and not Path(argument).exists():
        return name, Path(path).expanduser()
    return Path(argument).name.partition(".")[0], Path(argument)
