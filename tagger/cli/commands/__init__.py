"""Each module defines `command`, whose docstring is its help. It imports the library inside that function."""
