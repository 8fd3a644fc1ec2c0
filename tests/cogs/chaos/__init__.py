"""A whole club under seeded faults. `__main__.py` says how to run it, and `run.py` how it works."""
