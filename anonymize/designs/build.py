"""Build a challenge from its sources, or bring an existing build up to date."""

from collections.abc import Callable, Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from anonymize.aliases import Secret
from anonymize.config import Config, Snapshot
from anonymize.designs.documents import write_documents
from anonymize.designs.leaks import scan_release
from anonymize.sets.knowledge import Knowledge
from anonymize.sets.prospective import account_titles, add_prospective_set
from anonymize.sets.standards import read_attached, write_attached
from anonymize.sources.annotations import read_training
from anonymize.sources.datasets import MappedData, map_data_set
from anonymize.sources.fingerprints import fingerprint, training_fingerprints
from anonymize.sources.identifiers import GeneNames, read_identifiers
from scoring.built.private import FORMAT_VERSION, BuiltChallenge, Manifest, SetRecord, write_manifest
from scoring.core.arrays import Bools
from scoring.core.categories import Category
from scoring.core.sets import SetKind
from scoring.core.sparse import Sparse, only_rows, places
from scoring.errors import InputError
from scoring.files import whole_or_nothing
from scoring.formats.account import Account
from scoring.formats.ontologies.obo import write_obo
from scoring.formats.ontologies.read import read_ontology
from scoring.formats.tables import as_text, read_columns, write_table
from scoring.limits import Limit

Progress = Callable[[str], None]


def build(config: Config, out: Path, progress: Progress = lambda step: None) -> BuiltChallenge:
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        _update(config, out, progress)
    else:
        with whole_or_nothing(out) as draft:
            _build_new(config, draft, progress)
    return BuiltChallenge(out)


def add_snapshots(built: BuiltChallenge, snapshots: Iterable[Snapshot], progress: Progress) -> None:
    """Add the prospective sets that a built challenge lacks. It needs none of the first sources."""
    existing = {record["name"].lower(): record["fingerprint"] for record in built.manifest["sets"]}
    new = []
    for snapshot in snapshots:
        if snapshot.name.lower() not in existing:
            new.append(snapshot)
        elif existing[snapshot.name.lower()] != fingerprint(snapshot):
            raise InputError(f"the set {snapshot.name} was built from other inputs; give the new one a new name")
    if not new:
        return
    known = Knowledge.load(built)
    with TemporaryDirectory(dir=built.private, prefix=".draft-") as draft:
        _add_sets(new, known, Path(draft), built.manifest, progress)
        for path in Path(draft, "sets").iterdir():
            path.replace(built.private / "sets" / path.name)
    # Only the manifest makes a set part of the challenge, so this one step adds them all.
    write_manifest(built.private, built.manifest)


def remove_snapshot(built: BuiltChallenge, name: str) -> None:
    manifest, titles = built.manifest, account_titles(name)
    manifest["sets"] = [record for record in manifest["sets"] if record["name"] != name]
    manifest["accounts"] = [account for account in manifest["accounts"] if account["title"] not in titles]
    write_manifest(built.private, manifest)
    built.set_file(name).unlink()


def _update(config: Config, out: Path, progress: Progress) -> None:
    if not (out / "private" / "manifest.json").is_file():
        raise InputError("this exists and is not a built challenge; choose a new or empty folder", out)
    built = BuiltChallenge(out)
    progress("Comparing the sources with the existing build")
    before, now = built.manifest["fingerprints"], training_fingerprints(config)
    if changed := [name for name in before | now if before.get(name) != now.get(name)]:
        cause = f"the training inputs have changed since this was built ({', '.join(changed)})"
        raise InputError(f"{cause}. Teams may hold its release, so build into a new folder", out)
    standards = read_attached(config.standard, Knowledge.load(built), built.standards) if config.standard else []
    add_snapshots(built, config.prospective, progress)
    if standards:
        write_attached(standards, built.private, built.manifest)
        write_manifest(built.private, built.manifest)
    write_documents(built.release.path, config)


def _build_new(config: Config, folder: Path, progress: Progress) -> None:
    release, private = folder / "release", folder / "private"
    release.mkdir(parents=True)
    private.mkdir(mode=0o700)
    secret = Secret.new(config.split.seed)
    known, data, accounts = _read_sources(config, secret, progress)

    progress("Holding out genes and choosing terms")
    split = secret.split(known.aliases, config.split)
    members = {kind: np.array([split[gene] == kind for gene in known.aliases]) for kind in SetKind}
    _write_genes(known, split, release, private)
    direct = known.direct()
    known.terms = _write_training(known, direct, members[SetKind.TRAINING], config, release)

    progress("Writing the release")
    write_obo(release / "ontology.obo", known.ontology)
    for data_set in data:
        data_set.write(release / "data" / f"{data_set.settings.name}.tsv", known.aliases, secret)
    renamed = ((one.settings.name, label, name) for one in data for name, label in one.opaque_names.items())
    write_table(private / "data_names.tsv", ("data", "label", "name"), sorted(renamed))
    write_documents(release, config)

    progress("Scanning the release for leaks")
    leak_scan = scan_release(
        release,
        () if config.practice else (name for name, _, _ in known.names.entries),
        {alias for gene, alias in known.aliases.items() if split[gene] != SetKind.TRAINING},
        known.ontology.index,
        [data_set.name for data_set in config.data if data_set.kind == "matrix"],
    )

    progress("Writing the truth")
    manifest = Manifest(
        format=FORMAT_VERSION,
        secret=secret.key.hex(),
        fingerprints=training_fingerprints(config),
        annotations=known.rules.model_dump(),
        sets=[],
        accounts=[account.summary() for account in accounts],
        leak_scan=leak_scan,
    )
    known.save(private)
    _write_held_out(known, members, private, manifest)
    _add_sets(config.prospective, known, private, manifest, progress)
    write_attached(read_attached(config.standard, known, {}), private, manifest)
    write_manifest(private, manifest)


def _write_held_out(known: Knowledge, members: dict[SetKind, Bools], private: Path, manifest: Manifest) -> None:
    (private / "sets").mkdir()
    hidden = {gene for gene, training in zip(known.aliases, members[SetKind.TRAINING], strict=True) if not training}
    statements = [statement for statement in known.statements if statement.gene in hidden]
    supported = known.by_evidence(statements, known.rules.kept_codes(), known.ontology)
    for kind in (SetKind.HELD_OUT, SetKind.LIVE):
        if members[kind].any():
            known.write_set(private, kind, {code: only_rows(pairs, members[kind]) for code, pairs in supported.items()})
            manifest["sets"].append(SetRecord(name=kind, kind=kind, blind=False, fingerprint=""))


def _add_sets(
    snapshots: list[Snapshot], known: Knowledge, private: Path, manifest: Manifest, progress: Progress
) -> None:
    for snapshot in snapshots:
        progress(f"Deriving the prospective set {snapshot.name}")
        add_prospective_set(snapshot, known, private, manifest)


def _read_sources(
    config: Config, secret: Secret, progress: Progress
) -> tuple[Knowledge, list[MappedData], list[Account]]:
    progress("Reading the ontology")
    ontology = read_ontology(config.ontology)
    names, accounts, excluded = GeneNames(), [], set()
    if config.identifiers:
        progress("Reading the identifiers")
        accounts.append(Account("identifiers", config.identifiers.file))
        names = read_identifiers(config.identifiers, accounts[-1])
        if config.practice:
            listed = zip(*read_columns(config.identifiers.file, "gene", "split"), strict=True)
            excluded = {gene for gene, split in listed if split != SetKind.TRAINING}

    progress("Reading the annotations")
    accounts.append(Account("annotations", config.annotations.file))
    statements, genes = read_training(config.annotations.file, names, ontology, config.rules, accounts[-1])
    data = []
    for settings in config.data:
        progress(f"Reading the data set {settings.name}")
        data.append(map_data_set(settings, names, excluded))
        accounts.append(data[-1].account)
        genes |= data[-1].genes
    Limit.GENES.check(len(genes), config.annotations.file)

    real_names = (name for name, _, _ in names.entries)
    aliases = {gene: gene for gene in genes} if config.practice else secret.aliases(genes, real_names)
    in_release_order = dict(sorted(aliases.items(), key=lambda item: item[1]))
    return Knowledge(ontology, names, config.rules, statements, in_release_order, []), data, accounts


def _write_genes(known: Knowledge, split: dict[str, SetKind], release: Path, private: Path) -> None:
    rows = [(alias, gene, split[gene]) for gene, alias in known.aliases.items()]
    write_table(private / "genes.tsv", ("gene", "id", "split"), rows)
    # Teams must not learn which held-out genes feed the live board.
    public = ((alias, SetKind.HELD_OUT if kind == SetKind.LIVE else kind) for alias, _, kind in rows)
    write_table(release / "genes.tsv", ("gene", "split"), public)


def _write_training(known: Knowledge, direct: Sparse, training: Bools, config: Config, release: Path) -> list[str]:
    """Write the terms and the training genes' annotations. Returns the ids of the chosen terms."""
    ontology, bins = known.ontology, config.terms.bins
    direct = only_rows(direct, training)
    propagated = ontology.propagate(direct)
    sizes = propagated.sum(axis=0).astype(int)
    by_id = np.argsort(ontology.ids)
    chosen = by_id[((sizes >= bins[0]) & (sizes < bins[-1]))[by_id]]
    if not len(chosen):
        cause = f"no term has {bins[0]} to {bins[-1] - 1} training genes; check terms.bins"
        raise InputError(cause, config.annotations.file)
    Limit.TERMS.check(len(chosen), config.ontology)
    Limit.CELLS.check(len(chosen) * len(training), config.annotations.file)

    rows = []
    for position in chosen:
        term = ontology.terms[position]
        category = Category.of(term.branch, sizes[position], bins)
        rows.append((term.id, as_text(term.name), category, int(sizes[position])))
    write_table(release / "terms.tsv", ("term", "name", "category", "training_genes"), rows)
    ids = [row[0] for row in rows]
    _write_pairs(release / "annotations.tsv", direct[:, by_id], known, sorted(ontology.ids))
    _write_pairs(release / "labels.tsv", propagated[:, chosen], known, ids)
    return ids


def _write_pairs(path: Path, pairs: Sparse, known: Knowledge, term_ids: list[str]) -> None:
    aliases = list(known.aliases.values())
    write_table(
        path, ("gene", "term"), ((aliases[gene], term_ids[term]) for gene, term in places(pairs.sorted_indices()))
    )
