"""Simulated source files with planted signal, for the demo, the tests and the benchmarks."""
