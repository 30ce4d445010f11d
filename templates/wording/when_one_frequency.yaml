# The sentences that differ where a model with no predictor estimates one risk or rate.
when_one_frequency:
  question.plain: "What was {figure} of {outcome}?"
  headline: "{figure:capital} of {outcome}"
  axis.difference: "{figure:capital} of {outcome}"
  caption.forest.title: "{figure:capital} of {outcome}."
  table.effects.caption: "{figure:capital} of {outcome}, n\_=\_{n}"
  privacy.answer.primary: "{figure:capital} is withheld for privacy, because those with an event, or without one, number fewer than {count} {who}."
  privacy.answer.remedy: "More rows would give a figure that can be shown."
  pooled.gap.no_rows: "Left out for having no events, which makes the pooled figure too high: {sites}."
  table.effects.scale: ""
  methods.scale: ""
