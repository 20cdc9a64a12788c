"""The games, one file each. ``table.py`` lists them, and ``names.py`` finds one by its name."""
