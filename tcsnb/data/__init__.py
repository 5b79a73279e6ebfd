"""Where data sets come from, the one table reader, and the samples."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__,
    submod_attrs={
        "corpus": ["describe_corpus"],
        "labelled_events": ["benchmark_sentences", "events_of_tuples"],
        "marked_events": ["Event", "parse_event"],
        "mctaco": ["read_split"],
        "sources": ["sample_caveats"],
        "srl": ["Argument", "Sentence"],
        "tuples": ["iter_tuples", "open_tuples", "read_tuples", "save_tuples"],
    },
)
