"""Choose the default prompts on the dev split of the labelled events.

Run `python -m benchmarks.prompts` from the checkout. Lower is better.
"""

import random

from tcsnb.data.labelled_events import LabelledEvent
from tcsnb.evaluation.intrinsic import measure
from tcsnb.models.hardware import choose_hardware
from tcsnb.prompting.model import PromptedModel
from tcsnb.prompting.prompts import DEFAULT_PROMPTS, SLOT
from tcsnb.tagger.examples import labelled_sentences
from tcsnb.temporal.dimensions import MAIN_DIMENSIONS, SEASON_MONTHS

EVENTS_A_DIMENSION = 60
PHRASES = ("for {}", "every few {}", "in the {}", "on {}", "in {}", "in the {}")
NAMED = DEFAULT_PROMPTS["masked"].values()
STYLES = {
    "after the event": [f"{{before}}{{event}} {p.format(SLOT)}{{after}}" for p in PHRASES],
    "this": [prompt.replace('The event "{event}"', "This") for prompt in NAMED],
    "named event": [*NAMED],
    "question": [*DEFAULT_PROMPTS["encoder-decoder"].values()],
}
TRIALS = {
    "FacebookAI/roberta-base": ("after the event", "this", "named event"),
    "openai-community/gpt2": ("after the event", "this", "named event"),
    "google/flan-t5-base": ("after the event", "named event", "question"),
}


def dev_events() -> list[LabelledEvent]:
    seasons = {month: season for season, months in SEASON_MONTHS.items() for month in months}
    found = [
        LabelledEvent(sentence.event(known).closed, name, gold.labels[0])
        for sentence in labelled_sentences("dev")
        for known in sentence.events
        for name, gold in known.gold.items()
        if gold.labels and sentence.source != "stated"
    ]
    months = [each for each in found if each.dimension == "month"]
    found += [LabelledEvent(each.event, "season", seasons[each.value]) for each in months]
    random.Random(0).shuffle(found)
    by_name = ([each for each in found if each.dimension == name] for name in MAIN_DIMENSIONS)
    return [each for own in by_name for each in own[:EVENTS_A_DIMENSION]]


def main() -> None:
    hardware, items = choose_hardware(), dev_events()
    for name, styles in TRIALS.items():
        model = PromptedModel.load(name)
        for style in styles:
            prompts = STYLES[style]
            if model.kind == "causal":  # what follows the label would take a pass for each label
                prompts = [prompt.partition(SLOT)[0] + SLOT for prompt in prompts]
            model.prompts = dict(zip(MAIN_DIMENSIONS, prompts, strict=True))
            means = measure(items, model.predict_labelled(items, hardware)).means
            print(name, style, *(f"{key} {value:.3f}" for key, value in means.items()), sep=" | ")


if __name__ == "__main__":
    main()
