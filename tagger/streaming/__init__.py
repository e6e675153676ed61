"""Tagging a file or stream of any length in flat memory: passages in, tagged on threads, bytes out in order."""

from tagger.streaming.tagging import tag_stream

__all__ = ["tag_stream"]
