"""The data behind one term: its annotated and predicted genes in every data set."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.gridspec import SubplotSpec
from scipy.cluster.hierarchy import leaves_list, linkage
from scipy.sparse import triu
lazy import networkx as nx

from scoring.built.datasets import names_of_kind, read_matrix, read_network, read_properties
from scoring.built.private import BuiltChallenge
from scoring.core.arrays import Floats, Ints
from scoring.documents.document import Document, replacing
from scoring.documents.figures import COLOURS, short
from scoring.errors import InputError, quoted
from scoring.formats.tables import read_columns, read_table
from scoring.methods.features import centred, inverse
from scoring.report import charts
from scoring.report.browser import PREDICTED_WITHOUT_THRESHOLD, Browser
from scoring.report.components import RANDOM_NETWORKS, component_test
from scoring.report.gene_lists import read_gene_list, unmatched_note
from scoring.report.overlap import Overlap, overlap

GROUPS = {"annotated": COLOURS[0], "predicted": COLOURS[1]}
MOST_LABELS, MOST_PROPERTIES, MOST_NODES = 70, 15, 600
MATRIX_CAPTION = (
    "Each row is a gene, scaled to mean 0 and standard deviation 1 unless all values are 0 or 1; grey is missing. "
    "Similar rows of a group are together. Predictions that these data support look like the annotated genes."
)
PROPERTIES_CAPTION = (
    f"Up to {MOST_PROPERTIES} properties that at least two of these genes share, and that are commoner among them than "
    "among all genes. Bars give the share of each group with the property. Two long bars mark a property that ties "
    "the predictions to the annotated genes."
)
NETWORK_CAPTION = (
    "Left: the interactions among these genes; those with none are not drawn. Right: the size of the largest connected "
    f"component in {RANDOM_NETWORKS:,} random networks, which shuffle genes among nodes of like degree; the line is "
    "the real size. A small P shows that the genes hang together. It does not confirm a prediction that was made from "
    "this same network."
)


@dataclass(frozen=True)
class TermGenes:
    """The annotated genes, then the predicted ones."""

    positions: Ints
    ids: list[str]
    symbols: list[str]
    groups: list[str]

    def of(self, group: str) -> Ints:
        return np.flatnonzero(np.array(self.groups) == group)


def make_evidence(
    built: BuiltChallenge, browser: Browser, term_id: str, folder: Path, outside_list: Path | None = None
) -> list[str]:
    """Returns the outcome of each test as a sentence."""
    if not (term := browser.term(term_id.strip()) or browser.term(term_id.strip().upper())):
        raise InputError(f"{quoted(term_id)} is not one of the challenge's terms; its terms.tsv lists them")
    release, everyone = built.release, browser.genes()
    if [gene["alias"] for gene in everyone] != release.genes.names:
        raise InputError("this report is of another challenge", browser.path.parent)
    outside = read_gene_list(outside_list, browser) if outside_list else None
    annotated, predicted = browser.known_genes(term), browser.predicted_genes(term)
    position, rows = {gene["id"]: at for at, gene in enumerate(everyone)}, annotated + predicted
    members = TermGenes(
        np.array([position[row["gene"]] for row in rows]),
        [row["gene"] for row in rows],
        [row["symbol"] for row in rows],
        ["annotated"] * len(annotated) + ["predicted"] * len(predicted),
    )
    with replacing(folder) as draft:
        document, which = Document(), "those that reach the term's threshold"
        if term["threshold"] is None:
            which = f"the best {PREDICTED_WITHOUT_THRESHOLD} at most, since no score is precise enough for a threshold"
        document.note(f"Annotated genes: {len(annotated):,}. Predicted genes: {len(predicted):,}, {which}.")
        genes = zip(members.ids, members.symbols, members.groups, strict=True)
        document.table("genes", "The genes", ("gene", "symbol", "group"), genes)
        findings = []
        for kind, title, write in (
            ("matrix", "Expression and other profiles", _write_matrix),
            ("properties", "Shared properties", _write_properties),
            ("network", "Interactions", _write_network),
        ):
            for at, name in enumerate(names_of_kind(release, kind)):
                if not at:
                    document.section(title)
                if finding := write(document, built, name, members):
                    document.note(finding)
                    findings.append(finding)
        if outside:
            found = overlap(browser, term, outside)
            findings.append(
                f"The outside list has {found.both:,} of the {found.predicted:,} predictions that it covers, where "
                f"chance would give {found.expected:.1f} (P = {found.p:.2g}, cumulative hypergeometric test). "
                f"{unmatched_note(outside['unmatched'])}".strip()
            )
            document.section("An outside gene list")
            document.note(findings[-1])
            document.table("overlap", "Unannotated genes", (*Overlap._fields, "p"), [(*found, found.p)])
        document.write_page(draft, f"Evidence for {term['id']} {term['name']}")
    return findings


def _write_matrix(document: Document, built: BuiltChallenge, name: str, members: TermGenes) -> str:
    values = read_matrix(built.release, name)[members.positions]
    deviations, present = centred(values)
    scaled = deviations * inverse(np.sqrt((deviations**2).sum(axis=1) * inverse(present.sum(axis=1))))[:, None]
    colours, unit = {"cmap": charts.SIGNED, "vmin": -2.5, "vmax": 2.5}, "Standard deviations"
    if np.isin(values[present > 0], (0, 1)).all():
        scaled, colours, unit = np.nan_to_num(values), {"cmap": charts.HEAT, "vmin": 0, "vmax": 1}, "Presence"
    measured = {group: own[present[own].any(axis=1)] for group in GROUPS for own in [members.of(group)]}
    orders = {group: own[_similar_together(scaled[own])] for group, own in measured.items() if len(own)}
    if not orders:
        return f"{name}: none of these genes was measured."
    count = sum(map(len, orders.values()))
    with document.figure(f"matrix-{name}", name, MATRIX_CAPTION, 1.3 + 0.085 * min(count, MOST_LABELS)) as figure:
        ratios = [max(len(order), count / 12) for order in orders.values()]
        panels = figure.subplots(len(orders), squeeze=False, sharex=True, height_ratios=ratios)[:, 0]
        for axes, (group, order) in zip(panels, orders.items(), strict=True):
            shown = np.where(present[order], scaled[order], np.nan)
            image = charts.heat_map(axes, shown, **colours)
            labels = [short(members.symbols[at], 16) for at in order] if count <= MOST_LABELS else []
            axes.set_yticks(range(len(labels)), labels, fontsize=5.5)
            axes.xaxis.get_major_locator().set_params(integer=True)
            charts.label(axes, f"{group.capitalize()} ({len(order):,})", "Column" if axes is panels[-1] else "")
        figure.colorbar(image, ax=panels, label=unit, aspect=30)
    columns = built.real_data_names(
        name, read_table(built.release.path / "data" / f"{name}.tsv", ("gene",)).column_names[1:]
    )
    rows = (
        (members.ids[at], members.symbols[at], group, *values[at].tolist())
        for group, order in orders.items()
        for at in order
    )
    header = ("gene", "symbol", "group", *(f"{at}: {column}" for at, column in enumerate(columns)))
    document.table(f"matrix-{name}", "The values, in the order drawn", header, rows)
    return ""


def _similar_together(rows: Floats) -> Ints:
    return leaves_list(linkage(rows, "average")).astype(np.int64) if len(rows) > 2 else np.arange(len(rows))


def _write_properties(document: Document, built: BuiltChallenge, name: str, members: TermGenes) -> str:
    properties = read_properties(built.release, name)
    labels = built.real_data_names(
        name, sorted(set(read_columns(built.release.path / "data" / f"{name}.tsv", "property")[0]))
    )
    own = properties[members.positions]
    counts: Floats = own.sum(axis=0)
    everywhere: Floats = properties.mean(axis=0)
    excess = counts / len(members.ids) - everywhere
    shared = [at for at in np.argsort(-excess, kind="stable").tolist() if counts[at] > 1 and excess[at] > 0]
    if not shared:
        return f"{name}: these genes share no property more than other genes do."
    shares = {group: own[rows].sum(axis=0) / max(len(rows), 1) for group in GROUPS for rows in [members.of(group)]}
    drawn = shared[:MOST_PROPERTIES]
    with document.figure(f"properties-{name}", name, PROPERTIES_CAPTION, 0.9 + 0.24 * len(drawn)) as figure:
        axes, series = figure.subplots(), {**shares, "all genes": everywhere}
        for place, (group, values) in enumerate(series.items()):
            at, colour = charts.dodged(place, len(series), len(drawn)), GROUPS.get(group, "#999999")
            axes.barh(at, 100 * values[drawn], 0.8 / len(series), color=colour, label=group)
        axes.set_yticks(range(len(drawn)), [short(labels[at], 40) for at in drawn])
        axes.set(ylim=(len(drawn) - 0.5, -0.5), xlabel="Genes with the property (%)")
        figure.legend(loc="outside upper center", ncols=len(series))
    holders = own.T.tocsr()
    rows = (
        (labels[at], *(values[at] for values in series.values()), " ".join(members.symbols[gene] for gene in genes))
        for at in shared
        for genes in [holders.indices[holders.indptr[at] : holders.indptr[at + 1]]]
    )
    header = ("property", "share_of_annotated", "share_of_predicted", "share_of_all", "genes")
    document.table(f"properties-{name}", "Shared properties", header, rows)
    return ""


def _write_network(document: Document, built: BuiltChallenge, name: str, members: TermGenes) -> str:
    network = read_network(built.release, name)
    network.data[:] = 1
    edges = np.column_stack(triu(network[members.positions][:, members.positions], 1).nonzero()).astype(np.int64)
    if not len(edges):
        return f"{name}: there is no interaction among these genes."
    test = component_test(network, members.positions)
    with document.figure(f"network-{name}", name, NETWORK_CAPTION, 4.4) as figure:
        grid = figure.add_gridspec(3, 2, width_ratios=(2.6, 1))
        _draw_network(figure, grid[:, 0], edges, members)
        axes, tally = figure.add_subplot(grid[1, 1]), np.bincount(test.by_chance)
        axes.stairs(tally[1:], np.arange(len(tally)) + 0.5, fill=True, color="#999999")
        axes.axvline(test.largest, color=COLOURS[1])
        axes.locator_params("x", integer=True, nbins=4)
        charts.label(axes, f"P = {test.p:.2g}", "Largest component", "Random networks")
    rows = (
        [column[end] for end in ends for column in (members.ids, members.symbols, members.groups)] for ends in edges
    )
    header = [f"{column}_{end}" for end in "ab" for column in ("gene", "symbol", "group")]
    document.table(f"network-{name}", "The interactions", header, rows)
    chance = ((size, count) for size, count in enumerate(tally.tolist()) if count)
    document.table(f"chance-{name}", "The random networks", ("largest_component", "networks"), chance)
    return (
        f"{name}: the largest component joins {test.largest:,} of the {test.genes:,} genes in this network, against "
        f"{test.by_chance.mean():.1f} on average in {RANDOM_NETWORKS:,} random networks (P = {test.p:.2g})."
    )


def _draw_network(figure: Figure, place: SubplotSpec, edges: Ints, members: TermGenes) -> None:
    axes, nodes = figure.add_subplot(place), np.unique(edges)
    if len(nodes) > MOST_NODES:
        nodes = nodes[:MOST_NODES]
        edges = edges[edges.max(axis=1) <= nodes[-1]]
        charts.label(axes, f"The first {MOST_NODES} genes, annotated ones first")
    points = np.full((len(members.ids), 2), np.nan)
    points[nodes] = _layout(nodes, edges)
    # Thinner where there are many, or they would merge into a blot.
    width = float(np.clip(400 / max(len(edges), 1), 0.25, 0.8))
    axes.add_collection(LineCollection(list(points[edges]), colors="#555555", linewidths=width, zorder=1))
    for (group, colour), marker in zip(GROUPS.items(), "os", strict=True):
        size = 5 if len(nodes) <= MOST_LABELS else 2.2
        axes.plot(*points[members.of(group)].T, marker, color=colour, markersize=size, label=group)
    for at in nodes if len(nodes) <= MOST_LABELS else ():
        text = short(members.symbols[at], 16)
        axes.annotate(text, points[at], (0, 3.5), textcoords="offset points", ha="center", fontsize=5.5)
    axes.set_axis_off()
    figure.legend(loc="outside upper center", ncols=len(GROUPS))


def _layout(nodes: Ints, edges: Ints) -> Floats:
    graph, degrees = nx.empty_graph(nodes.tolist()), np.bincount(edges.ravel())
    # Weaker between hubs, or a protein complex would shrink to a dot.
    graph.add_weighted_edges_from((a, b, (degrees[a] * degrees[b]) ** -0.5) for a, b in edges.tolist())
    # The first leaves more room for labels, but with many genes it piles the small components on the large one.
    places = nx.spring_layout(graph, seed=0, method="energy" if len(nodes) <= MOST_LABELS else "force")
    return np.array([places[node] for node in graph])
