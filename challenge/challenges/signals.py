from django.dispatch import Signal

# Sent with `challenge`, under its lock, when something that its leaderboards or analyses show has changed.
entries_changed = Signal()
