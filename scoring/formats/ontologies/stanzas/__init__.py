"""Pick out of an ontology file, in any format, the few facts that propagation needs."""
