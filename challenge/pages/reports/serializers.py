"""What the API emits."""

from rest_framework import serializers

from challenge.reports.folders import folder_of
from challenge.reports.models import StoredDocument
from challenge.web.api import PlainRows, Serializer
from scoring.documents.document import read_contents


class DocumentSerializer(Serializer):
    id = serializers.IntegerField()
    created_at = serializers.DateTimeField()
    pending = serializers.BooleanField()
    problem = serializers.CharField()
    tables = serializers.SerializerMethodField()

    def get_tables(self, document: StoredDocument) -> list[str]:
        blocks = read_contents(folder_of(document))["blocks"] if document.archive else []
        return [block["name"] for block in blocks if block["kind"] == "table"]


class PredictionSerializer(PlainRows):
    gene = serializers.CharField()
    symbol = serializers.CharField()
    term = serializers.CharField()
    name = serializers.CharField()
    category = serializers.CharField()
    calibrated_score = serializers.FloatField()
    novelty = serializers.CharField()
    above_threshold = serializers.BooleanField()
    estimated_precision = serializers.FloatField(allow_null=True)
    held_out_true = serializers.IntegerField(allow_null=True)
    held_out_called = serializers.IntegerField(allow_null=True)


class CandidateSerializer(PredictionSerializer):
    verdict = serializers.CharField()
    reference = serializers.CharField()
    curator = serializers.CharField()


class PrecisionSerializer(Serializer):
    predictions = serializers.IntegerField()
    judged = serializers.IntegerField()
    supported = serializers.IntegerField(help_text="True or likely.")
    unknown = serializers.IntegerField()
    low = serializers.FloatField(allow_null=True)
    high = serializers.FloatField(allow_null=True)


class VerdictSerializer(Serializer):
    gene = serializers.CharField()
    term = serializers.CharField()
    mark = serializers.CharField()
    reference = serializers.CharField()
    note = serializers.CharField()
    marked_at = serializers.DateTimeField()
    curator = serializers.CharField(source="given_by")


class MatchSerializer(PlainRows):
    kind = serializers.CharField(help_text="gene or term")
    id = serializers.CharField()
    name = serializers.CharField()
    matched = serializers.CharField(help_text="The gene's name that holds the text.")


class DirectAnnotationSerializer(PlainRows):
    term = serializers.CharField()
    name = serializers.CharField()
    category = serializers.CharField(allow_null=True, help_text="Null for a term outside the challenge.")
    evidence = serializers.CharField()


class KnownGeneSerializer(PlainRows):
    gene = serializers.CharField()
    symbol = serializers.CharField()
    held_out = serializers.BooleanField()


class CurvePointSerializer(PlainRows):
    curve = serializers.CharField(help_text="roc or precision_recall")
    x = serializers.FloatField()
    y = serializers.FloatField()


class CurvesSerializer(PlainRows):
    entry = serializers.CharField()
    auc = serializers.FloatField()
    p20r = serializers.FloatField()
    points = CurvePointSerializer(many=True)


class OverlapSerializer(PlainRows):
    id = serializers.IntegerField()
    title = serializers.CharField()
    population = serializers.IntegerField()
    listed = serializers.IntegerField()
    predicted = serializers.IntegerField()
    both = serializers.IntegerField()
    expected = serializers.FloatField()
    p = serializers.FloatField()
