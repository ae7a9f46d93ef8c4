# Jupyter Book insists on this file. The real one is ../_toc.yml: see _ext/root_layout.py.
format: jb-book
root: index
