"""Tagging inside other libraries. Each module is named after the extra that it needs."""
