"""Build, host and score gene function prediction challenges."""
