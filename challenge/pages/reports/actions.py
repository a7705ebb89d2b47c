"""Ask for a report or for evidence, curate, and set links."""

from typing import Any

from django import forms
from django.shortcuts import get_object_or_404
from django.urls import reverse

from challenge.disclosure import Need
from challenge.pages.reports import access
from challenge.pages.reports.literature import pubmed_search
from challenge.reports import curation, jobs, links, outside
from challenge.reports.models import Link, Verdict
from challenge.web.actions import INSIDE, ChallengeAction, Done, long_text
from challenge.web.edits import Edit
from scoring.report.gene_lists import unmatched_note


class MakeReport(ChallengeAction):
    """Analyse the rounds whose results are out. From then on, the report follows any change of their entries."""

    route, url_name = f"{INSIDE}report/new/", "make-report"
    heading = button = "Make the report"
    returns_to = "report"

    def obstacle(self) -> str:
        return jobs.why_no_report(self.challenge)

    def perform(self, **fields: Any) -> Done:
        return Done("Your request for the report was received.", id=jobs.request_report(self.challenge, self.user).pk)


class SetLinks(Edit):
    """Link gene and term pages to other sites. Write one link a line: a label, then an address."""

    route, url_name, heading = f"{INSIDE}links/", "set-links", "Links to other sites"
    returns_to = "browse"

    term = long_text(
        "Term databases",
        rows=3,
        required=False,
        help_text="With {id} or {name}, as in: AmiGO https://amigo.geneontology.org/amigo/term/{id}",
    )
    gene = long_text(
        "Gene databases",
        rows=3,
        required=False,
        help_text="With {id} or {symbol}, as in: SGD https://www.yeastgenome.org/locus/{id}",
    )
    mutant = long_text("Mutant collections", rows=3, required=False, help_text="With the gene's {id} or {symbol}.")

    def stored(self) -> dict[str, Any]:
        own = list(self.challenge.links.all())
        return {kind: "\n".join(str(link) for link in own if link.kind == kind) for kind in Link.Kind.values}

    def clean(self) -> None:
        self.parsed = {}
        for kind, text in list(self.cleaned_data.items()):
            try:
                self.parsed[kind] = links.parse_links(kind, text)
            except forms.ValidationError as error:
                self.add_error(kind, error)

    def change(self, **changes: Any) -> Done:
        links.set_links(self.challenge, self.user, {kind: self.parsed[kind] for kind in changes})
        return Done("The links are saved.")


class GiveVerdict(Edit):
    """True: shown by experiment. Likely: supported, but short of that. Unknown: neither confirmed nor refuted."""

    route, url_name, heading = f"{INSIDE}verdicts/<path:term>/genes/<path:gene>/", "give-verdict", "Give a verdict"
    need, returns_to, page_template = Need.CURATE, "curation", "reports/verdict.html"
    all_or_nothing = True
    mark = forms.ChoiceField(label="Verdict", choices=Verdict.Mark.choices, widget=forms.RadioSelect)
    reference = forms.CharField(
        max_length=500,
        required=False,
        help_text="A PubMed id, DOI or citation. It is required unless the verdict is unknown.",
    )
    note = long_text("Note", 5000, rows=2, required=False)

    def find(self, **keys: Any) -> None:
        self.browser, self.gene = access.open_gene(self.viewer, keys["gene"])
        _, self.term = access.open_term(self.viewer, keys["term"])
        self.pair = {"gene": self.gene["id"], "term": self.term["id"]}
        self.subject = f"{self.gene['symbol']} ({self.gene['id']}): {self.term['name']} ({self.term['id']})"
        self.shortlist = self.browser.shortlist()

    def stored(self) -> dict[str, Any]:
        self.last = self.challenge.verdicts.filter(**self.pair).select_related("curator").first()
        return {name: getattr(self.last, name, "") for name in self.fields}

    def context(self) -> dict[str, Any]:
        gene, term = self.gene, self.term
        names = self.browser.names(gene)
        return super().context() | {
            "gene": gene,
            "term": term,
            "names": names,
            "row": next((row for row in self.browser.predictions_of_gene(gene) if row["term"] == term["id"]), None),
            "searches": [
                ("The gene with the term", pubmed_search(gene["symbol"], term["name"] or term["id"])),
                ("The gene alone", pubmed_search(gene["symbol"])),
            ],
            "links": links.links_for(self.challenge, Link.Kind.GENE, gene)
            + links.links_for(self.challenge, Link.Kind.TERM, term),
            "unjudged": self._unjudged(),
            "last": self.last,
            "other_curator": curation.claim(self.challenge, self.user, **self.pair),
        }

    def change(self, **changes: Any) -> Done:
        self.last = curation.give_verdict(self.challenge, self.user, **self.pair, **changes)
        return self.unchanged()

    def unchanged(self) -> Done:
        verdict = self.last
        assert verdict is not None
        # The page's button, and no field, since it means nothing in the API.
        rest = self._unjudged() if "next" in self.data else []
        url = reverse(self.url_name, args=[self.challenge.slug, rest[0]["term"], rest[0]["gene"]]) if rest else ""
        return Done(f"Marked as {verdict.mark}: {self.subject}.", url, verdict.pk)

    def _unjudged(self) -> list[curation.Row]:
        return curation.unjudged_for(self.user, self.challenge, self.shortlist, **self.pair)


class TermAction(ChallengeAction):
    def find(self, **keys: Any) -> None:
        self.browser, term = access.open_term(self.viewer, keys["term"])
        self.term_id, self.subject = term["id"], f"{term['id']} {term['name']}"

    def back(self) -> str:
        return reverse("evidence", args=[self.challenge.slug, self.term_id])


class DrawEvidence(TermAction):
    """Draw the data behind a term's annotated and predicted genes, and test their network."""

    route, url_name = f"{INSIDE}evidence/<path:term>/new/", "draw-evidence"
    heading = button = "Draw the evidence"
    need = Need.VIEW

    def perform(self, **fields: Any) -> Done:
        evidence = jobs.request_evidence(access.current_report(self.viewer), self.term_id, self.user)
        return Done(
            "The evidence is ready." if evidence.archive else "Your request for the evidence was received.",
            id=evidence.pk,
        )


class AddOutsideList(TermAction):
    """Test a term's predictions against genes from another source. All who may browse see the title and counts."""

    route, url_name = f"{INSIDE}outside-lists/<path:term>/new/", "add-outside-list"
    heading, button, need = "Compare with an outside gene list", "Compare", Need.CURATE

    title = forms.CharField(max_length=200, help_text="Name the source.")
    file = forms.FileField(
        help_text="A gene a line, by any of its names. If the source tested only some genes, list all of those, "
        "with yes or no in another column."
    )

    def perform(self, **fields: Any) -> Done:
        added, genes = outside.add_outside_list(self.challenge, self.user, self.browser, self.term_id, **fields)
        return Done(
            f"Genes listed: {len(genes['listed']):,}. {unmatched_note(genes['unmatched'])}".strip(), id=added.pk
        )


class RemoveOutsideList(ChallengeAction):
    route, url_name = f"{INSIDE}lists/<int:outside_list>/remove/", "remove-outside-list"
    heading, button, need = "Remove an outside gene list", "Remove", Need.CURATE

    def find(self, **keys: Any) -> None:
        self.subject = get_object_or_404(self.challenge.outside_lists, pk=keys["outside_list"])

    def back(self) -> str:
        return reverse("evidence", args=[self.challenge.slug, self.subject.term])

    def perform(self, **fields: Any) -> Done:
        outside.remove_outside_list(self.subject, self.user)
        return Done("The list is removed.")
