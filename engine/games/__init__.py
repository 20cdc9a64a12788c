"""The games beyond a plain field: their names, users' own files, and rules of their own."""
