# tcsnb run my_events --set train.events=FILE
# --set "train.sets=[behaviour,everyday,realnews]" adds a set that people labelled.
format_version: 1
title: The tagger, trained on your events
description: >-
  Accuracy on your held-out rows, and how it changed on other sets. A lower distance is better.

steps:
  train:
    notebook: 13_own_events
    label: Your tagger
    parameters:
      events: ""
      model: tagger
      sets: [behaviour, everyday]

columns:
  - {metric: held_out.accuracy.before, label: Held-out accuracy before, percent: true}
  - {metric: held_out.accuracy.after, label: Held-out accuracy after, percent: true}
  - {metric: held_out.accuracy.change, label: Held-out change, percent: true}
  - {metric: behaviour.accuracy.change, label: Behaviour change, percent: true}
  - {metric: everyday.accuracy.change, label: Everyday change, percent: true}
  - {metric: realnews.normalized.change, label: RealNews distance change, digits: 3}

profiles:
  smoke:
    description: One pass over the file, and no other set, to check that it is read.
    parameters: {epochs: 1, replay: 0.1, adapted_layers: 1, sets: []}
