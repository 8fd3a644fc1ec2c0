"""The Discord side. Each file here but sweep.py is a feature, which stands on the folders."""
