"""The one exception that a user's mistake raises, and the logger that notices go to."""

import logging

log = logging.getLogger("tagger")


class TaggerError(ValueError):
    """Bad data, a bad model file or a bad option. The message gives the place, the cause and the remedy."""
