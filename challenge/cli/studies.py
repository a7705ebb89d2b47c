"""Commands for gold standards that grow, laboratory assays, and the robustness of a leaderboard."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from challenge.cli.offline import BuiltFolder, ReleaseFolder
from scoring.errors import InputError

if TYPE_CHECKING:
    from scoring.standards.files import Naming

commands = Typer()
study = Typer(help="Predict one function, choose genes to test, and grow its gold standard.", no_args_is_help=True)
assay = Typer(help="Turn laboratory measurements into a verdict for each gene.", no_args_is_help=True)
commands.add_typer(study, name="study")
commands.add_typer(assay, name="assay")

StandardFile = Annotated[Path, Argument(metavar="STANDARD", help="Gene and status: a tier, negative or withheld.")]
OutFolder = Annotated[Path, Option(metavar="DIR", help="Gets the tables and figures.")]
OutFile = Annotated[Path, Option(metavar="FILE", help="Tab-separated, unless it ends in .csv.")]
IdentifierFile = Annotated[Path | None, Option(metavar="FILE", help="A table of each gene's id and other names.")]
Columns = Annotated[str, Option(metavar="1,4,5", help="The identifier columns to use, the id first. Default: all.")]
Term = Annotated[str, Option("--term", metavar="TERM", help="Such as GO:0007005.")]
Expression = Annotated[
    list[str] | None, Option(metavar="NAME", help="A matrix for MEFIT and SPELL; may be repeated. Default: all.")
]
Measurements = Annotated[Path, Argument(metavar="FILE", help="CSV, tab-separated text or a workbook.")]
WildType = Annotated[str, Option(metavar="NAME", help="The wild type's name, if it is not WT or wild type.")]


@commands.command()
def standards(
    standard: StandardFile,
    files: Annotated[list[Path], Argument(metavar="FILE...", help="For each method, genes and their scores.")],
    out: OutFolder,
    identifiers: IdentifierFile = None,
    columns: Columns = "",
    ensemble: Annotated[bool, Option("--ensemble", help="Add the lists' ensemble, fitted to the first tier.")] = False,
) -> None:
    """Compare ranked gene lists under each version of a gold standard."""
    from challenge.cli import study_output
    from scoring.evaluation.compare import entry_names
    from scoring.standards.lists import compare_files

    findings = compare_files(standard, entry_names(files), _naming(identifiers, columns), ensemble)
    study_output.deliver(findings, out, [standard, *files])


@commands.command()
def robustness(
    folder: BuiltFolder,
    files: Annotated[list[Path], Argument(metavar="FILE...", help="One prediction file for each entry.")],
    out: OutFolder,
    set_name: Annotated[str | None, Option("--set", metavar="NAME", help="Default: the first, held-out.")] = None,
) -> None:
    """Show how often entries keep their order when known positives are hidden."""
    from challenge.cli import study_output
    from scoring.evaluation.compare import entry_names
    from scoring.folder.private import BuiltChallenge
    from scoring.standards.robustness import robustness_of_files

    built = BuiltChallenge(folder)
    if set_name is not None and set_name not in built.sets:
        raise InputError(f"there is no set {set_name!r}; choose from {', '.join(built.sets)}")
    truth = built.sets[set_name or next(iter(built.sets))]
    study_output.deliver(robustness_of_files(built, truth, entry_names(files)), out, files)


@study.command()
def derive(
    ontology: Annotated[Path, Argument(metavar="ONTOLOGY", help="Every snapshot is read in this one.")],
    snapshots: Annotated[list[str], Argument(metavar="[TIER=]FILE...", help="Annotation files, the earliest first.")],
    term: Term,
    out: OutFile,
    first: Annotated[str | None, Option(metavar="[TIER=]FILE", help="A list of genes as the first tier.")] = None,
    withhold: Annotated[list[str] | None, Option(metavar="TERM", help="Leave its genes out; may be repeated.")] = None,
    identifiers: IdentifierFile = None,
    columns: Columns = "",
    experimental: Annotated[bool, Option("--experimental", help="Keep only experimental evidence.")] = False,
) -> None:
    """Derive a gold standard from a term: each snapshot adds a tier."""
    from anonymize.config import AnnotationRules
    from anonymize.standards import derive_from_files, table_names
    from challenge.cli import study_output
    from scoring.formats.ontologies import read_ontology

    tiers = dict(map(_tier_and_file, snapshots))
    if len(tiers) < len(snapshots):
        raise InputError("two snapshots would give their tiers one name; name them as in 2017=FILE")
    rules = AnnotationRules(evidence="experimental" if experimental else "any")
    names, listed = table_names(identifiers, columns), _tier_and_file(first) if first else None
    derived, accounts = derive_from_files(read_ontology(ontology), term, tiers, names, rules, withhold or (), listed)
    study_output.deliver_standard(derived, accounts, out)
    for name in (name for name in tiers if name not in derived.tiers):
        print(f"{name} adds no gene, so it makes no tier.")


@study.command()
def rank(
    method: Annotated[str, Argument(metavar="METHOD", help="One of biopixie, mefit, spell, ensemble.")],
    folder: ReleaseFolder,
    term: Term,
    out: OutFile,
    expression: Expression = None,
) -> None:
    """Rank a release's genes for one term, from its released annotations."""
    from scoring.folder.release import Release
    from scoring.methods.one_term import TermMethods, by_gene
    from scoring.standards.curves import Labels
    from scoring.standards.derive import released_standard
    from scoring.standards.files import ranking_table

    release = Release(folder)
    methods, known = TermMethods(release, expression or ()), released_standard(release, term).versions[0]
    ranking = by_gene(methods.rank(method.lower(), *Labels.of(known, release.genes.names)), release.genes.names)
    ranking_table(ranking).write(out)
    print(f"Wrote {len(ranking):,} genes to {out}, learned from {len(known.positives):,} positives.")


@study.command()
def run(
    folder: BuiltFolder,
    standard: StandardFile,
    term: Term,
    out: OutFolder,
    tested: Annotated[list[Path] | None, Option(metavar="FILE", help="Verdicts on genes not to test again.")] = None,
    plates: Annotated[int, Option(min=1, max=50, help="96-well plates to fill.")] = 4,
    controls: Annotated[int, Option(min=0, max=11, help="Positive controls among a plate's 12 mutants.")] = 1,
    expression: Expression = None,
) -> None:
    """Train the three methods on each version of a standard, compare them, and lay out the next plates."""
    from anonymize.knowledge import Knowledge
    from anonymize.standards import laboratory_order, naming_within
    from challenge.cli import display, study_output
    from scoring.folder.private import BuiltChallenge
    from scoring.formats.account import Account
    from scoring.methods.one_term import TermMethods
    from scoring.standards.files import read_outcomes, read_standard, unused_rows
    from scoring.standards.study import study_findings, train, trainable

    built = BuiltChallenge(folder)
    methods, known = TermMethods(built.release, expression or ()), Knowledge.load(built)
    naming, accounts = (
        naming_within(known.names, known.rows),
        [Account("", path) for path in (standard, *(tested or ()))],
    )
    gold = read_standard(accounts[0], naming)
    done = {gene for account in accounts[1:] for gene in read_outcomes(account, naming)}
    order, trained = laboratory_order(known, term, plates, controls, done), {}
    with display.steps() as progress:
        for version in trainable(gold):
            progress(f"Training on {version.name}")
            trained[version.name] = train(methods, version, built.gene_ids)
        progress("Comparing")
        findings = study_findings(gold, trained, order)
    findings.notes += [note for account in accounts for note in unused_rows(account)]
    study_output.deliver(findings, out, [account.file for account in accounts])


@study.command()
def grow(
    standard: StandardFile,
    files: Annotated[list[Path], Argument(metavar="FILE...", help="An assay's verdicts, or a list of genes.")],
    tier: Annotated[str, Option(metavar="NAME", help="The new tier's name.")],
    out: OutFile,
    identifiers: IdentifierFile = None,
    columns: Columns = "",
) -> None:
    """Make confirmed genes the next tier of a standard."""
    from challenge.cli import study_output
    from scoring.formats.account import Account
    from scoring.standards.files import read_confirmed, read_standard

    naming, accounts = _naming(identifiers, columns), [Account("", path) for path in (standard, *files)]
    before = read_standard(accounts[0], naming)
    confirmed = {gene for account in accounts[1:] for gene in read_confirmed(account, naming)}
    study_output.deliver_standard(before.with_tier(tier, confirmed), accounts, out)
    if new := sorted(confirmed.difference(before.genes)):
        print(f"{len(new):,} of the genes were not in the standard under any status, such as {', '.join(new[:3])}.")


@assay.command()
def petite(file: Measurements, out: OutFile, wild_type: WildType = "") -> None:
    """Test petite frequencies against wild type. FILE has gene, petite, and total or grande."""
    from challenge.cli import study_output
    from scoring.assays.petite import petite_assay

    study_output.deliver_verdicts(petite_assay(file, wild_type), out, [file])


@assay.command()
def growth(
    file: Measurements,
    out: OutFile,
    layout: Annotated[Path | None, Option(metavar="FILE", help="Plate, well and gene, if FILE has no genes.")] = None,
    wild_type: WildType = "",
) -> None:
    """Class growth defects in glycerol against glucose. FILE has plate, medium, well, gene, time and density."""
    from challenge.cli import study_output
    from scoring.assays.growth import growth_assay

    study_output.deliver_verdicts(growth_assay(file, layout, wild_type), out, [file, layout or file])


def _naming(identifiers: Path | None, columns: str) -> "Naming":
    from anonymize.standards import open_naming, table_names

    return open_naming(table_names(identifiers, columns))


def _tier_and_file(argument: str) -> tuple[str, Path]:
    name, named, path = argument.partition("=")
    if named and not Path(argument).exists():
        return name, Path(path).expanduser()
    return Path(argument).name.partition(".")[0], Path(argument)
