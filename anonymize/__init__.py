"""Turn an ontology, annotations and genomic data into an anonymized challenge."""
