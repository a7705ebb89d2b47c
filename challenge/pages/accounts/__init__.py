"""A person's account, tokens and invitations."""
