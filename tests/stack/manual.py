"""The hosting manual's own examples, so that what is tested is what people copy."""

import re

from tests.stack.site import ROOT


def code_block(words):
    """The one block that holds these words."""
    blocks = re.findall(r"(?ms)^```\w+\n(.*?)^```", (ROOT / "docs/hosting.md").read_text())
    (block,) = (block for block in blocks if words in block)
    return block
