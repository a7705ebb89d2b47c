"""The steps that lay out a challenge's release and its private half."""
