"""Raw text to sentences and tokens, with offsets into the text."""

from tagger.text.conventions import Conventions
from tagger.text.cutter import Cutter
from tagger.text.segmentation import LONGEST_SENTENCE, segment, split_tokens

__all__ = ["LONGEST_SENTENCE", "Conventions", "Cutter", "segment", "split_tokens"]
