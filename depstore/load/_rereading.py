"""Reading stored sentences in place of files."""

import numpy as np

from depstore.load._counting.counted import Counted, Options, Reading
from depstore.load._counting.originals import Originals
from depstore.load._counting.stored import count_originals
from depstore.load._counting.tally import Statistics
from depstore.load._merging.checkpoints import Checkpoint
from depstore.load._writing.addition import SourceRow
from depstore.load._writing.publishing import Publisher


def reread(publisher: Publisher, originals: Originals, sources: list[SourceRow], options: Options) -> Reading:
    """Count those of the sentences that come from the given sources."""
    publisher.announce("Reading the stored sentences")
    blanks = {
        source.id: Counted(
            source.name,
            source.is_stream,
            source.digest,
            Statistics(skipped=source.skipped),
            loaded=loaded,
            labels=labels,
        )
        for source, _, _, loaded, labels in sources
    }

    def wanted() -> Originals:
        ids = np.array(list(blanks))
        for original, is_spare in originals:
            if (chosen := np.isin(original.sources, ids)).any():
                yield original.select(chosen), is_spare

    checkpoint = Checkpoint(publisher.folder, [], options)
    return checkpoint.fill(lambda keep: count_originals(wanted(), blanks, options, publisher.budget, keep))
