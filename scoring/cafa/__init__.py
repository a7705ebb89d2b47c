"""What `funcarena cafa` does: evaluate a folder of predictions as cafaeval would. See docs/cafa.md."""
