from django import template
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from challenge.pages.reports.literature import cited_parts

register = template.Library()


@register.filter
def cited(reference: str) -> SafeString:
    """A curator's reference, with its PubMed ids and DOIs as links."""
    parts = (
        format_html('<a href="{}" rel="noreferrer">{}</a>', address, text) if address else escape(text)
        for text, address in cited_parts(reference)
    )
    return mark_safe("".join(parts))
