from django.dispatch import Signal

# Sent with `challenge`, on a worker, once its boards are in step with its entries.
boards_refreshed = Signal()
