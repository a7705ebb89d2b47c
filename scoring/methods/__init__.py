"""The methods that ship. Each takes a release and returns genes × terms scores in [0, 1]."""
