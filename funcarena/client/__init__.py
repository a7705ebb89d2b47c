"""The participant's side of the API. It does not load Django."""
