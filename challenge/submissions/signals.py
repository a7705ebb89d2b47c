from django.dispatch import Signal

# Sent with `submission`, in the transaction that acknowledges its last byte.
submission_accepted = Signal()
