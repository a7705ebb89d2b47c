"""People, their API tokens, and who may organize."""
