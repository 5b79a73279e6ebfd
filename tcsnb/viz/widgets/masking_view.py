"""The same example under each masking strategy."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from ipywidgets import Button, IntSlider

from tcsnb.tapt.inputs import Pair
from tcsnb.tapt.masking import Strategy, draw
from tcsnb.tapt.words import is_about_time
from tcsnb.viz import markup
from tcsnb.viz.masking_plots import marked_text, masked_shares
from tcsnb.viz.widgets.view import View, row


class MaskingView(View):
    def __init__(
        self, pairs: Sequence[Pair], strategies: Mapping[str, Strategy], time_words: frozenset[str]
    ) -> None:
        words = [pair.words() for pair in pairs]
        self._pairs, self._epoch = pairs, 1
        self._probabilities = {
            name: strategy.probabilities(words) for name, strategy in strategies.items()
        }
        about_time = [is_about_time(word, time_words) for example in words for word in example]
        self._shares = masked_shares(self._probabilities, np.array(about_time, dtype=bool))

        self.example = IntSlider(1, 1, len(pairs), description="Example", continuous_update=False)
        self.again = Button(description="Draw again")
        super().__init__([row(self.example, self.again)])
        self.example.observe(self.refresh, "value")
        self.again.on_click(self._draw_again)
        self.refresh()

    def draw(self) -> None:
        index = self.example.value - 1
        random = np.random.default_rng([index, self._epoch])
        text = " | ".join(filter(None, self._pairs[index]))
        rows = []
        for name, probabilities in self._probabilities.items():
            masked = draw(probabilities[index], random)
            count = f"{masked.sum()}&nbsp;of&nbsp;{len(masked)}"
            rows.append(
                [markup.as_text(name), marked_text(text, probabilities[index], masked), count]
            )
        header = ["Strategy", "Masked words are highlighted, other candidates underlined", "Masked"]
        description = "The share of all words that each strategy masks"
        self.show(self._shares, description, under=markup.table(header, rows))

    def _draw_again(self, _: Any) -> None:
        self._epoch += 1
        self.refresh()
