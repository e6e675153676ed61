"""The commands. To add one, put a module here that defines `command`; it imports the library inside that function."""
