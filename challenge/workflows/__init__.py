"""What spans several subjects: building, scheduling, publishing, exporting and deleting."""
