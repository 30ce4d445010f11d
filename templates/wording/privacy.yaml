# What is withheld, and the sentences that stand in for those that would give it away.
privacy:
  figure: withheld
  brief:
    groups: "Figures on groups of fewer than {count} {who} are withheld."
    individuals: "The values of single {who} are withheld."
    both: >-
      Figures on single {who} and on groups of fewer than {count} are withheld.
    change: "Some figures are withheld until more {who} have changed since an earlier report."
  in_tables: "For privacy, figures on groups of fewer than {count} {who} are withheld, as are any that would give them away."
  note:
    small_group: >-
      For privacy, figures on groups of fewer than {count} {who} are withheld from the tables and the data files, as are
      any that would give them away. To show them, set <code>min_count: 0</code> under
      <code>privacy</code>.
    small_estimate: >-
      Coefficients, comparisons and boxes for so small a group are withheld as well, though its rows are in the fit, and a
      level that so few have is not named. An analysis that differs from another by so few is withheld too.
      <code>individuals: show</code> shows those.
    small_change: >-
      Some groups differ from those of an earlier mailed report by fewer than {count} {who}, whom subtraction would
      describe. Their figures are withheld until more differ, as are any that would give them away.
    individual: >-
      Minima, maxima, single plotted points and the values of flagged rows are withheld. The plots show averages of
      neighbouring rows, and shading where rows are many. To see single rows, set <code>individuals: show</code> under
      <code>privacy</code>.
  answer:
    all: >-
      The result for {predictor} is withheld for privacy, because it rests on a group of fewer than {count} {who}.
    primary: >-
      The main comparison, {label}, is withheld for privacy, because it rests on a group of fewer than {count} {who}.
    some: "Comparisons that rest on fewer than {count} {who} are withheld."
    later: "That group may be those who differ from an earlier report, and the result then returns once more do."
    remedy: "Merging small groups would give a result that can be shown."
  baseline: >-
    For privacy, figures for {columns:all} are given in the next table, for those analysed and not for all who were
    randomised. Together the two would describe fewer than {count} {who}.
  reference: "The reference for {predictor} is {used} here, so other reports may compare with a different group."
  funnel: "Another {count} are withheld for privacy, and nothing is said of them."
  funnel/one: "One more is too small to be shown, and nothing is said of it."
  number: "a withheld number of"
  caution: "The check “{title}” warns, and its figures are withheld for privacy."
  equation: "The equation is withheld, since it holds figures that are."
  knots: >-
    {predictor} entered as a natural cubic spline with {df} degrees of freedom. Its outer knots, at the minimum and the
    maximum, are withheld; the inner ones were at {knots}.
  sensitivity: "The main answer is withheld, so the sensitivity analyses are not compared with it."
  site:
    answer: "This report has no figures, because it would rest on fewer than {count} {who}."
    why: >-
      Any figure on so few could give away someone’s record. To see the results, set <code>individuals: show</code> or
      a lower <code>min_count</code> under <code>privacy</code>, and keep the report from those who may not see records.
    warning: "There are too few {who} for any result to be shown."
    changed: "The data also differ sharply from those of the last accepted report."
    label: Reports without figures

sensitivity:
  clause:
    withheld: "the answer under {names} is withheld for privacy"

others:
  withheld: "The result for {predictors} is withheld for privacy."

caption:
  curve:
    binned: "Each grey dot is the average of neighbouring rows."
    shaded: "Grey shading shows where rows are many."

checks:
  sample_size:
    thin_level:
      brief/withheld: "Few rows have {level} for {predictor}."
      detail/withheld: "Few rows have {level} for {predictor}, so comparisons with that level are imprecise. Their number is withheld."
  normality:
    piled_at_lowest:
      detail/withheld: >-
        Many rows have the lowest value of {outcome}. If that is a limit of measurement, differences are understated.
        A censored (Tobit), two-part or ordinal model would suit it.
    piled_at_highest:
      detail/withheld: >-
        Many rows have the highest value of {outcome}. If that is a limit of measurement, differences are understated.
        A censored (Tobit) or ordinal model would suit it.
  influence:
    steady:
      detail/withheld: "Leaving out the most influential row, {named_rows}, changes no conclusion."
    nudges_answer:
      detail/withheld: >-
        Leaving out {named_rows} moves the estimate for {predictor} noticeably. The data cannot tell whether it is an error.
    stands_apart:
      detail/withheld: "The fit misses {named_rows} by far more than any other, but that moves no interpreted estimate much."
    narrows_interval:
      detail/withheld: >-
        The estimate for {predictor} rests mostly on {named_rows}, lying far from the others in {column}, as a typing
        error or a wrong unit would. From the other rows alone, the margin of error would be much larger.
    wild_value:
      detail/withheld: >-
        The scatter is much wider with {named_rows}, lying far from all the others, as a typing error would. The fit
        statistics and the intervals are distorted.
  missing_data:
    some_differ:
      detail/withheld: >-
        Missing values cost {dropped} of the eligible rows ({share:percent}). They differ from the rest in
        {differs_in}, so the answer may hold less well for such rows.
    uneven:
      detail/withheld: >-
        Missing values cost far more of the rows with {level} for {predictor} than of the others. If those rows would
        have differed, the comparison is biased.
    some_in_trial:
      detail/withheld: >-
        Missing values cost {dropped} of the eligible rows ({share:percent}), most often in {most_missing}. The
        comparison is fair only if the rows lost would have fared like similar rows that stayed.
