"""The parts of benchmarks/load.py: a crowd, and a trial for each thing that it measures."""
