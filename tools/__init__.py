"""Benchmarks and other tools for the project's own figures. Not shipped."""
