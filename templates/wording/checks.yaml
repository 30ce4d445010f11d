# For each situation: `brief` is the line on page one's card, `detail` says what it means here, `advice` what to do.
# A clinician reads `detail` alone, so only `advice` names keys of the config.
checks:
  perfect_fit:
    brief: "The fit is perfect, so there is no scatter to check."
    detail: "The model passes through every row, so there are no residuals to examine."
  linearity:
    title: "Shape of the relation"
    heading: "Shape of the relation (linearity)"
    how_to_read: "Residuals should scatter around the dashed line with no pattern. An orange trend that bows, or boxes off the line, point to the wrong shape."
    only_with_wild_rows:
      brief: "No clear curve, apart from the pull of {named_rows}."
      detail: "The data seem to bend, but without {named_rows} they show no clear curve."
    nothing_to_bend:
      brief: "No sign that the model has the wrong shape."
      detail: "The predictors are categories or have two values, so there is no line that could bend."
    few_rows:
      brief: "Too few rows to rule out a curve."
      detail: "No curve stands out, but {rows} rows would show only a very strong one."
    fits:
      brief: "No sign that the model has the wrong shape."
      detail: "Letting the model bend does not clearly improve its fit."
    slight:
      brief: "The data bend a little, not enough to change the conclusions."
      detail: >-
        The data depart from the model's shape ({p_value:p}), but only slightly beside the scatter or beside the trend
        itself. A curve would take up {share_of_unexplained:percent} of the unexplained variation.
    curved:
      brief: "The relation with {predictors} is curved, so one slope misdescribes it."
      detail: >-
        The relation of {outcome} with {predictors} is not the line that the model assumes, so one slope
        misdescribes it. A curve takes up {share_of_unexplained:percent} of the variation left unexplained.
      advice: &use_curve >-
        Fit a curve: under predictors, change to <code>{entry}</code>. Look at the plot first, since rows in a wrong
        unit, groups that the model leaves out and a drift over time can each pass for a curve.
    curved_or_groups:
      brief: "The relation with {predictors} is curved, or mixes groups that differ."
      detail: >-
        The relation of {outcome} with {predictors} is not one straight line, but much of the bend goes when the file's
        column {groups} is allowed for. Either the relation is curved, or the model mixes groups that differ, and the slope within them
        may be quite another.
      advice: >-
        For the relation within groups, add <code>{groups}</code> to the predictors. Only if the groups do not matter
        to the question, fit a curve with <code>{entry}</code>.
    straight_in_logs:
      brief: "The relation with {predictors} is curved, so one slope misdescribes it."
      detail: >-
        The relation of {outcome} with {predictors} is not the line that the model assumes, so one slope misdescribes
        it. The values are skewed, and on a log scale no curve is left.
      advice: "Take logs: in the outcome or the predictors, change to <code>{entry}</code>."
    beyond_curves:
      brief: "No curve that can be fitted follows the data for {predictors}."
      detail: >-
        The relation of {outcome} with {predictors} departs from the model, and no freer curve can be fitted. It may
        jump, repeat or differ between groups, and the estimates may misdescribe it.
      advice: "Look at the plot. Cut the predictor into bands with <code>derive</code>, or narrow its range with <code>data.where</code>."
    curve_or_drift:
      brief: "The data seem to bend, as a drift from row to row can make them."
      detail: >-
        The relation of {outcome} with {predictors} seems to bend. The rows come in that order and each follows the
        last, which explains the bend as well as a curve does.
    more_curved:
      brief: "The fitted curve for {predictors} misses the shape of the data."
      detail: >-
        The relation of {outcome} with {predictors} bends more than the fitted curve can. A freer curve takes up
        {share_of_unexplained:percent} of the variation left unexplained.
      advice: *use_curve
    adjuster_curve_moves_answer:
      brief: "Allowing for a curve in {predictors} changes the answer."
      detail: "The relation of {outcome} with {predictors} is curved, and allowing for that moves the main estimate."
      advice: *use_curve
    adjuster_curve_moves_predictions:
      brief: "The relation with {predictors} is curved, which biases the predictions."
      detail: >-
        The relation of {outcome} with {predictors} is curved. The main estimate stands, but the predictions
        assume the wrong shape.
      advice: *use_curve
    adjuster_curve:
      brief: "The relation with {predictors} is curved, but the answer stands."
      detail: "The relation of {outcome} with {predictors} is curved, but that does not undermine the main estimate."
      advice: "For a closer fit, change under predictors to <code>{entry}</code>."
    adjuster_interaction_moves_answer:
      brief: "Allowing {predictors} to interact changes the answer."
      detail: "The associations of {predictors} depend on each other, and allowing for that moves the main estimate."
      advice: &add_interaction "Add <code>{entry}</code> to the predictors."
    adjuster_interaction_moves_predictions:
      brief: "The model leaves out how {predictors} interact, which biases the predictions."
      detail: "The associations of {predictors} depend on each other. The main estimate stands, but the predictions ignore that."
      advice: *add_interaction
    adjuster_interaction:
      brief: "The associations of {predictors} depend on each other, but the answer stands."
      detail: "The associations of {predictors} depend on each other, but that does not undermine the main estimate."
      advice: "For a closer fit, add <code>{entry}</code> to the predictors."
    slight_interaction:
      brief: "The associations of {predictors} depend a little on each other."
      detail: >-
        The associations of {predictors} depend somewhat on each other ({p_value:p}), which accounts for
        {share_of_unexplained:percent} of the unexplained variation. The estimates are averages over that.
      advice: "If that matters to the question, add their <code>interaction</code> to the predictors."
    rests_on_no_intercept:
      brief: "The answer depends on forcing the line through zero."
      detail: >-
        The model forces {outcome} to be zero where the predictors are zero. The answer depends on that assumption,
        and can appear even where there is no association.
      advice: "Use <code>intercept: true</code>, unless theory is sure of a straight line all the way to zero."
    multiplies:
      brief: "Percentages describe these differences better than fixed amounts."
      detail: >-
        The differences in {outcome} grow with its level, so one fixed amount misdescribes them. On the log scale,
        where they read as percentages, the misfit is no longer material.
      advice: &use_log "Model the log: use <code>outcome: {entry}</code>."
    interacts:
      brief: "The associations of {predictors} depend on each other."
      detail: >-
        The association of {outcome} with each of {predictors} depends strongly on the other, so one figure
        for everyone misdescribes it.
      advice: *add_interaction
    varies_in_trial:
      brief: "The effect varies with the other variables; the answer is its average."
      detail: >-
        The associations of {predictors} depend on each other. Randomisation keeps the answer valid as an average
        over these subjects. This pattern was not specified in advance, so it needs confirming.
      advice: "To explore it, add <code>{entry}</code> to the predictors of a <code>sensitivity</code> analysis."
    misshapen:
      brief: "The data do not follow the model's shape."
      detail: >-
        The residuals curve along the fitted values, so the estimates may misdescribe the data. The curve takes up
        {share_of_unexplained:percent} of the variation left unexplained.
      advice: "No one predictor or pair accounts for it. Look at the plots for a floor or a ceiling in the outcome, or for a variable that the model lacks."
    misshapen_adjusters:
      brief: "The adjustment does not quite follow the data, but the answer stands."
      detail: >-
        The residuals curve along the adjustment variables, as a floor or a ceiling in {outcome} can make them. That takes up
        {share_of_unexplained:percent} of the variation left unexplained, and does not undermine the main estimate.
  equal_variance:
    title: "Evenness of scatter"
    heading: "Evenness of scatter (equal variance)"
    how_to_read: "A level trend means even scatter."
    few_rows:
      brief: "Too few rows to tell whether the scatter is even."
      detail: "With {rows} rows, uneven scatter would as a rule go unseen."
    even:
      brief: "The scatter is about the same throughout."
      detail: "The scatter shows no clear and material change across the data."
    allowed_for:
      brief: &allowed "The scatter is uneven; the confidence intervals allow for that."
      detail: &uneven >-
        The scatter is {ratio:rough} times as wide in one third of the rows as in another. The confidence intervals
        allow for that.
    by_survey_design:
      brief: "The survey's intervals do not assume an even scatter."
      detail: "The intervals come from the survey's design, and hold whether or not the scatter is even."
    even_on_log_scale:
      brief: *allowed
      detail: *uneven
      advice: "The scatter is far more even on the log scale. If percentages suit the question, use <code>outcome: {entry}</code>."
    classical_holds:
      brief: "The scatter is uneven, but the intervals are not materially too narrow."
      detail: >-
        The scatter is {ratio:rough} times as wide in one third of the rows as in another. The classical intervals
        assume that it is even, but robust standard errors are not materially larger.
    classical_too_narrow:
      brief: "The scatter is uneven, so the intervals are too narrow."
      detail: >-
        The scatter is uneven, and the chosen intervals assume that it is even. Allowing for it makes a standard
        error {understated:percent} larger, so the results look more certain than they are.
      advice: &use_robust "Use <code>standard_errors: robust</code>."
  independence:
    title: "Independence of rows"
    heading: "Independence of rows"
    how_to_read: "Runs or waves mean that neighbouring rows are alike."
    few_rows:
      brief: "Too few rows to tell whether they are independent."
      detail: "With {rows} rows, a pattern in their order would as a rule go unseen."
    only_with_wild_rows:
      brief: "No clear pattern in the order of rows, apart from {named_rows}."
      detail: "Neighbouring rows seem alike, but without {named_rows} they show no clear pattern."
    nothing_seen:
      brief: "No sign that the rows depend on one another."
      detail: >-
        Neighbouring rows are not clearly alike (correlation {correlation:decimals}). Rows from the same person or
        centre can be related without that showing here.
      advice: &declare "If a person, family or centre gives several rows, name its column under <code>id</code> or <code>cluster</code>."
    ids_unique:
      brief: "No subject appears twice, and no sign that the rows depend on one another."
      detail: "No subject appears twice, and neighbouring rows are not clearly alike (correlation {correlation:decimals})."
      advice: "If the subjects come from several centres or families, name that column under <code>cluster</code>."
    sorted_by_outcome:
      brief: "No sign that the rows depend on one another, beyond the file's sorting."
      detail: "The file is sorted by {outcome}, throughout or in blocks, which by itself makes neighbouring rows alike. That does not affect the estimates."
      advice: *declare
    in_order:
      brief: "No sign that one row carries over to the next."
      detail: "In order of {column}, neighbouring rows are not clearly alike (correlation {correlation:decimals})."
    serial:
      brief: "Neighbouring rows are related; the intervals allow for that."
      detail: >-
        In order of {column}, neighbouring residuals have a correlation of {correlation:decimals}.
        The confidence intervals allow for that.
    strongly_serial:
      brief: "Each row closely follows the last, so the intervals may be too narrow."
      detail: >-
        In order of {column}, each row closely follows the one before (correlation {correlation:decimals}). The rows
        hold much less information than their number suggests, and even intervals that allow for this tend to be too narrow.
      advice: >-
        If a trend over time is not what you are studying, add {column} to the predictors; if rows repeat within
        people, set <code>id</code>. Otherwise this calls for a time-series model.
      advice/modelled: "Time is already in the model. If rows repeat within people, set <code>id</code>; otherwise this calls for a time-series model."
    drifts:
      brief: "Each row follows the last, so the intervals may be too narrow."
      detail: >-
        The rows come in order of {predictor}, and nearby rows are alike (correlation {correlation:decimals} between neighbours). Either
        each row carries over to the next, as in a series over time, or the relation is curved. The intervals allow
        for neither, and may be far too narrow.
      advice: >-
        For a series in time, set <code>order_by: {entry}</code>. If the file is merely sorted that way, try a curve
        for that predictor.
    explained_by_shape:
      brief: "Neighbouring rows are alike, but the file's sorting explains that."
      detail: >-
        Neighbouring rows of the file are alike (correlation {correlation:decimals}). That comes from its being sorted by
        the predictors; with a free curve or interaction in those, no clear pattern is left.
    undeclared_groups:
      brief: "Results from the same {column} are alike, so the intervals are too narrow."
      detail: >-
        The file's column {column} puts the data into {clusters} groups, and this analysis treats the members of a group
        as unrelated. Allowing for the groups widens the confidence interval by up to {understated:percent}.
      advice: >-
        If that column names a subject or a centre, set <code>cluster: {entry}</code>. If it is a trait to adjust for,
        it belongs among the predictors.
      advice/few: >-
        If that column names a subject or a centre, set <code>cluster: {entry}</code>; so few groups give only
        approximate intervals. If it is a trait to adjust for, it belongs among the predictors.
    undeclared_harmlessly:
      brief: "Some rows share {column}, with no clear effect on the intervals."
      detail: >-
        The {rows} rows fall into {clusters} groups by the file's column {column}. Allowing for those groups does not
        clearly widen the intervals.
      advice: "If that column names the subject, set <code>id: {entry}</code>."
    survey:
      brief: "The intervals allow for the survey's design."
      detail: >-
        The intervals allow for the survey's design (strata: {strata}; primary sampling units: {psus}; degrees of
        freedom: {df}). Rows of one sampling unit need not be independent.
    few_psus:
      brief: "The survey has too few sampling units for dependable intervals."
      detail: >-
        The survey's design leaves few degrees of freedom (strata: {strata}; primary sampling units: {psus}; degrees of
        freedom: {df}). With so few the intervals can be well off, and that cannot be checked.
      advice: "Read the intervals as approximate. Combine cycles of the survey, or widen <code>data.where</code>."
    rests_on_few_psus:
      brief: "The estimate for {predictor} rests on few of the survey's sampling units."
      detail: >-
        The survey has {psus} primary sampling units, but a comparison for {predictor} rests mostly on a handful of them, as
        when a small group lives in a few places. Its interval takes no account of that, and may be too narrow.
      advice: "Read that interval as approximate. Combine cycles of the survey, or merge the small group with another under <code>levels</code>."
    ids_restart:
      brief: "Different subjects seem to share the same {column}."
      detail: >-
        Most values of {column} appear under more than one {centre}, as when each numbers its own subjects from one.
        Different people are then taken for one, so the count of subjects and the intervals are wrong.
      advice: "If so, set <code>id: [{entry}]</code>. If the same people really attend several, use <code>cluster</code> in place of <code>id</code>."
    trait_changes:
      brief: "Different subjects seem to share the same {column}."
      detail: >-
        Many subjects have more than one value of {predictor}, though it looks like something fixed for each. Different
        people may have the same {column}; if so, the count of subjects and the intervals are wrong.
      advice: >-
        List under <code>id</code> every column that it takes to tell subjects apart, such as the site and the
        number. If the value really changes, use <code>cluster</code> in place of <code>id</code>.
    serial_in_file:
      brief: "Neighbouring rows are much alike, so the intervals may be too narrow."
      detail: >-
        Neighbouring rows of the file are much alike (correlation {correlation:decimals}), as happens with repeated
        visits, centres or a sequence in time. The intervals treat them as independent, and may be far too narrow.
      brief/runs: "The file has runs of rows that are alike, so the intervals may be too narrow."
      detail/runs: >-
        Runs of rows in the file lie above or below the model together, as when they come from one centre or period,
        or share a trait that the model leaves out. The intervals treat them as independent, and may be far too narrow.
      advice: &name_structure "Name the column that groups the rows under <code>id</code> or <code>cluster</code>. For a single series in time, set <code>order_by</code>."
    slightly_serial_in_file:
      brief: "Neighbouring rows are somewhat alike."
      detail: >-
        Neighbouring rows of the file are somewhat alike (correlation {correlation:decimals}). If that is because
        they share a person, a centre or a time, the intervals may be too narrow.
      advice: *name_structure
    clustered:
      brief: "Results are grouped by {column} ({clusters} groups); the intervals allow for that."
      detail: "The {rows} rows fall into {clusters} groups by {column}. The confidence intervals allow rows of one group to be alike."
    few_clusters:
      brief: "Only {clusters} independent groups, too few for dependable intervals."
      detail: >-
        The {rows} rows come from only {clusters} groups (by {column}). The intervals allow for the grouping,
        but with so few groups they can be well off, and that cannot be checked.
      advice: &more_groups >-
        Read the intervals as approximate, and add groups if you can: widen <code>data.where</code> or drop
        <code>split_by</code>.
    rests_on_few_clusters:
      brief: "The estimate for {predictor} rests on very few of the {clusters} groups."
      detail: >-
        Though there are {clusters} groups (by {column}), a comparison for {predictor} rests on only a handful of them,
        too few for a dependable interval.
      advice: *more_groups
      detail/one: >-
        A comparison for {predictor} rests on a single group (by {column}), so its interval cannot allow for
        differences between groups, and may be far too narrow.
      advice/one: "Merge its levels under <code>variables</code>, or set <code>exposure</code> to the predictor of interest."
      detail/large: >-
        Of the {clusters} groups (by {column}), one or two very large ones have most of the say in the estimate for
        {predictor}. Whatever else sets them apart passes for an association, and the interval may be far too narrow.
      advice/large: "See whether the answer holds without the largest group, with a <code>where</code> under <code>sensitivity</code>."
    few_times:
      brief: "Many rows share each time, and may be repeated measures."
      detail: >-
        The {rows} rows have only {times} different values of {column}, so they are not one sequence. If the same
        subjects were measured each time, the intervals ignore that and may be far too narrow.
      advice: "Name the subject's column under <code>id</code>. If every row is a different subject, remove <code>order_by</code>."
    one_cluster:
      brief: "All rows come from one group, and speak for that group alone."
      detail: "Every row has the same {column}, so the intervals say nothing about how the answer varies between groups."
      advice: "If this one group is all that the question is about, remove <code>cluster</code> or <code>id</code>."
    ids_cross_clusters:
      brief: "Some subjects appear in several clusters, which the intervals ignore."
      detail: "Some values of {id} appear in more than one cluster. The intervals treat their rows as unrelated, and may be too narrow."
      advice: "If each cluster numbers its own subjects, set <code>id: [{entry}]</code>. Otherwise remove <code>cluster</code> to group by subject."
    clusters_ignored:
      brief: "The rows come in groups, so the intervals are too narrow."
      detail: >-
        The rows fall into {clusters} groups by {column}, and the chosen intervals ignore that. Allowing for it makes
        a standard error {understated:percent} larger.
      advice: *use_robust
    order_ignored:
      brief: "Neighbouring rows are related, so the intervals are too narrow."
      detail: >-
        In order of {column}, neighbouring rows are related (correlation {correlation:decimals}), and the chosen
        intervals ignore that. Allowing for it makes a standard error {understated:percent} larger.
      advice: *use_robust
    ignored_harmlessly:
      brief: "The intervals ignore how the rows are related, with little effect."
      detail: "The chosen intervals ignore {column}. Allowing for it does not make the standard errors materially larger."
  normality:
    title: "Shape of the scatter"
    heading: "Shape of the scatter (normality)"
    how_to_read: "Normal residuals keep to the band in the first plot, bar a few, and follow the curve in the second."
    few_rows:
      brief: "Too few rows to tell whether the scatter is bell-shaped."
      detail: "With {rows} rows no test can show that the residuals are normal, and the intervals rely on it."
    bell_shaped:
      brief: "The scatter is close enough to bell-shaped."
      detail: "The residuals show no clear and material departure from a bell curve (skewness {skewness:decimals}, excess kurtosis {excess_kurtosis:decimals})."
    harmless:
      brief: &harmless_brief "Not bell-shaped, which matters little for averages over this many rows."
      detail: &harmless >-
        The residuals are not bell-shaped (skewness {skewness:decimals}, excess kurtosis {excess_kurtosis:decimals}).
        With {rows} rows that has little effect on the confidence intervals.
    harmless_try_log:
      brief: *harmless_brief
      detail: *harmless
      advice: "The residuals are far less skewed on the log scale. If percentages suit the question, use <code>outcome: {entry}</code>."
    mild:
      brief: &mild_brief "Not quite bell-shaped, so the intervals are approximate."
      detail: &mild >-
        The residuals depart somewhat from a bell curve (skewness {skewness:decimals}, excess kurtosis
        {excess_kurtosis:decimals}). With {rows} rows, all intervals are approximate.
    mild_try_log:
      brief: *mild_brief
      detail: *mild
      advice: "The residuals are far less skewed on the log scale. If percentages suit the question, use <code>outcome: {entry}</code>."
    lopsided:
      brief: &lopsided_brief "Skewed values and few rows make an interval for {predictor} undependable."
      detail: &lopsided >-
        The scatter is skewed (skewness {skewness:decimals}), and an estimate for {predictor} rests on too few rows to
        average that out. In simulations from these data, its interval missed the truth {misses:percent} of the time.
      advice: "Add rows to the small group, merge it with another under <code>levels</code>, or confirm the finding by a rank-based method."
    small_levels:
      brief: "Skewed values make the intervals of the smallest groups of {predictor} approximate."
      detail: >-
        The scatter is skewed (skewness {skewness:decimals}). The test of whether the groups of {predictor} differ allows
        for that, but a small group's own interval may not: in simulations from these data, one missed the truth
        {misses:percent} of the time.
      advice: "To judge single groups, set <code>reference: overall</code> for that variable. Its funnel plot's limits allow for skew."
    heavy_rows:
      brief: "A few heavily weighted rows make the interval for {predictor} undependable."
      detail: >-
        A few rows with large weights or extreme values pull the estimate for {predictor} the same way. A sample with
        a few more or fewer such rows would give quite another answer, so the interval may be too narrow.
      advice: "Read the interval as approximate. To see how much the weights matter, cap them with <code>derive</code> and use that column in a <code>sensitivity</code> analysis."
    lopsided_try_log:
      brief: *lopsided_brief
      detail: *lopsided
      advice: "The log scale removes most of the skew. To compare geometric means, use <code>outcome: {entry}</code>."
    only_with_wild_rows:
      brief: "The shape of the scatter does no harm, apart from {named_rows}."
      detail: "The scatter seems very skewed, but without {named_rows} its shape does not harm the intervals."
    two_values:
      brief: "The outcome has only two values; logistic regression would suit it."
      detail: >-
        There are only two values of {outcome}. A straight-line model can give impossible predictions for such an
        outcome; logistic regression would suit it.
      advice: "Give the <code>outcome</code> <code>kind: binary</code>, and name the value that is the <code>event</code>."
    mostly_zeros:
      brief: "The outcome is mostly zeros; a two-part or count model would suit it."
      detail: >-
        In {share:percent} of the rows the value of {outcome} is zero, so an average describes the group, and few people in it.
        A two-part (hurdle) model or a count model would suit it.
      advice: "If it is a number of events, give the <code>outcome</code> <code>kind: count</code>. A two-part model needs other software."
    piled_at_lowest:
      brief: "The outcome piles up at its lowest value; a Tobit model would suit it."
      detail: >-
        In {share:percent} of the rows the value of {outcome} is its lowest, {limit:exact}. If that is a limit of
        measurement, differences are understated. A censored (Tobit), two-part or ordinal model would suit it.
      advice: &other_model "Fit that model in other software, or set <code>outcome</code> to an underlying measurement if there is one."
    piled_at_highest:
      brief: "The outcome piles up at its highest value; a Tobit model would suit it."
      detail: >-
        In {share:percent} of the rows the value of {outcome} is its highest, {limit:exact}. If that is a limit of
        measurement, differences are understated. A censored (Tobit) or ordinal model would suit it.
      advice: *other_model
    counts:
      brief: "The outcome is a small count; a Poisson or negative binomial model may suit it better."
      detail: >-
        The values of {outcome} are small counts, and the residuals are skewed ({skewness:decimals}). Differences in
        its average are valid, but a prediction can fall below zero. A Poisson or negative binomial model may suit it better.
    few_values:
      brief: "The outcome has only {values} values; ordinal regression may suit it better."
      detail: >-
        There are only {values} values of {outcome}. Differences in its average are valid if the steps between values
        are equal. Ordinal regression would not assume equal steps.
  influence:
    title: "Unusual rows"
    heading: "Unusual rows (influence)"
    how_to_read: "Rows far to the right and far from zero pull the fit most; the strongest carry their row numbers."
    few_rows:
      brief: "Too few rows to tell an unusual one from the rest."
      detail: "Among {rows} rows, each has a large say in the result, and only a very wild one would stand out."
    steady:
      brief: "The answer does not rest on any one row."
      detail: >-
        Leaving out the most influential row, {named_rows}, moves no interpreted estimate by more than
        {shift:rough} of a standard error.
    nudges_answer:
      brief: "One row has some pull on the estimate."
      detail: >-
        Leaving out {named_rows} moves the estimate for {predictor} by {shift:rough} standard errors. That row lies
        {studentised:rough} standard deviations from the fit of the others. The data cannot tell whether it is an error.
      advice: "Check {named_rows} against the source records."
    stands_apart:
      brief: "Some values lie far from the rest, but the answer stands."
      detail: >-
        The fit misses {named_rows} by up to {studentised:rough} standard deviations, far more than any other. That
        moves no interpreted estimate by more than {shift:rough} of a standard error.
      advice: "Check {named_rows} against the source records."
    off_the_line:
      brief: "The estimate for {predictor} depends on {named_rows}."
      detail: >-
        The answer for {predictor} depends on {named_rows}, lying far from the others in {column} and off their line.
        Either those values are errors, such as a wrong unit, or the relation changes that far out.
      advice: &check_far_rows >-
        Check {column} in {named_rows} against the source records, and correct any error. If the values are right,
        limit the question to the usual range with <code>data.where</code>; a curve would only hide an error.
    narrows_interval:
      brief: "The interval for {predictor} owes its precision to {named_rows}."
      detail: >-
        The estimate for {predictor} rests mostly on {named_rows}, lying far from the others in {column}, as a typing
        error or a wrong unit would. All the other rows together hold less information on it.
      advice: *check_far_rows
    long_tail:
      brief: "The estimate for {predictor} depends on the long tail of {column}."
      detail: >-
        The answer for {predictor} depends on {named_rows}, lying in the long tail of {column} and off the line of the
        others. More likely the relation is not straight over so wide a range, though errors would look the same.
      advice: "Keep the rows and take logs: in the outcome or the predictors, change to <code>{entry}</code>."
    needs_logs:
      brief: "The estimate for {predictor} depends on {named_rows}."
      detail: >-
        The answer for {predictor} depends on {named_rows}, lying far from the others. The values are skewed
        throughout, and on a log scale nothing stands out, so the scale is a likelier cause than an error.
      advice: >-
        Keep the rows and take logs: in the outcome or the predictors, change to <code>{entry}</code>. Check
        {named_rows} against the source records all the same.
    skewed_columns:
      brief: "Skewed values give {named_rows} some pull; the interval allows for that."
      detail: >-
        The values are skewed throughout, which gives {named_rows} some pull on the estimate for {predictor}. The
        confidence interval allows for that.
      advice: "Check {named_rows} against the source records. For a steadier estimate, take logs: in the outcome or the predictors, change to <code>{entry}</code>."
    moves_answer:
      brief: "The estimate for {predictor} depends on {named_rows}."
      detail: "The answer for {predictor} depends on {named_rows}, lying far from all the others, as a typing error, a wrong unit or another kind of subject would."
      advice: &check_rows >-
        Check {named_rows} against the source records. Correct any error there, or leave it out with
        <code>data.missing</code> or <code>data.where</code>.
    wild_value:
      brief: "A wild value in {named_rows} distorts the fit."
      detail: >-
        The scatter is {inflation:rough} times as wide with {named_rows}, lying far from all the others, as a typing
        error would. The fit statistics and the intervals are distorted.
      advice: *check_rows
    rests_on_one_row:
      brief: "The estimate for {predictor} rests entirely on {named_rows}."
      detail: >-
        The slope for {predictor} rests entirely on {named_rows}: the other rows say next to nothing about it,
        so it cannot be checked.
      advice: "Check {named_rows} against the source records. Add rows with other values of {predictor}, or remove it from <code>predictors</code>."
  collinearity:
    title: "Overlap of predictors"
    heading: "Overlap of predictors (collinearity)"
    one_predictor:
      brief: "There is one predictor, so no overlap."
      detail: "With one predictor there is nothing for it to overlap with."
    distinct:
      brief: "The predictors can be told apart."
      detail: "The largest variance inflation among the interpreted predictors is {vif:decimals}, for {predictor}. Up to 5 is moderate."
    strong:
      brief: "The overlap of {predictor} with {partner} widens the intervals."
      detail: >-
        The variance inflation for {predictor} is {vif:decimals}, mainly through {partner}. Its interval is about
        {wider:rough} times as wide as with no overlap, and allows for that.
    among_adjusters:
      brief: "Adjustment variables overlap, which does not harm the answer."
      detail: >-
        The variance inflation for {predictor} is {vif:decimals}, mainly through {partner}. That blurs the
        coefficients of the adjustment variables, which are not interpreted.
    no_common_range:
      brief: "The groups of {predictor} share no range of {partner}, so they cannot be compared."
      detail: >-
        The groups of {predictor} have no values of {partner} in common. Any difference between them comes from
        extending each group's line beyond its rows, which the data cannot check.
      advice: "Remove <code>{entry}</code> and its interaction to compare the groups as they are, or report each with <code>data.split_by</code>."
    severe:
      brief: "The data cannot tell {predictor} apart from {partner} and the rest."
      detail: >-
        The other predictors, above all {partner}, hold nearly the same information as {predictor}. Their separate
        estimates are unstable, with intervals about {wider:rough} times as wide, and a real association can go unseen.
      advice: "Remove one of them, such as <code>{entry}</code>, from the predictors, or combine them into one measure."
    inseparable:
      brief: "The data cannot tell {predictor} apart from {partner} and the rest."
      detail: >-
        The adjustment variables, above all {partner}, hold nearly the same information as {predictor}. Its interval is
        about {wider:rough} times as wide for that, and a real association can go unseen.
      advice: >-
        Remove <code>{entry}</code> from the predictors only if it is another measure of the same thing. If it is a
        confounder, removing it biases the answer, and these data cannot separate the two.
  sample_size:
    title: "Amount of data"
    heading: "Amount of data"
    tiny:
      brief: "Only {rows} rows, too few to trust the result."
      detail: >-
        There are only {rows} rows. That is too few to check the model's assumptions, and another sample could
        give quite a different answer.
      advice: "Treat the result as a first look and add rows. If rows were filtered or split, widen <code>data.where</code> or drop <code>split_by</code>."
    overfitted:
      brief: "Only {rows} rows for {coefficients} coefficients, too few to trust the result."
      detail: "With {rows} rows for {coefficients} coefficients, the model can fit chance patterns that another sample would not repeat."
      advice: "Add rows, shorten <code>predictors</code>, or merge categories with <code>levels</code>."
    single_row:
      brief: "Only one row has {level} for {predictor}."
      brief/complete: "Only one complete row has {level} for {predictor}."
      detail/complete: "Only one complete row has {level} for {predictor}, so comparisons with that level rest on imputed values."
      detail: "Only one row has {level} for {predictor}, so any comparison with that level describes a single row."
      advice: &merge "Merge it with another level under <code>levels</code>, or leave it out with <code>data.where</code>."
    single_row_adjuster:
      brief: "Only one row has {level} for {predictor}."
      brief/complete: "Only one complete row has {level} for {predictor}."
      detail/complete: "Only one complete row has {level} for {predictor}, which is an adjustment variable."
      detail: "Only one row has {level} for {predictor}. That row adds nothing to the main estimate."
    thin_level:
      brief: "Only {level_rows} rows have {level} for {predictor}."
      brief/complete: "Only {level_rows} complete rows have {level} for {predictor}."
      detail/complete: "Only {level_rows} complete rows have {level} for {predictor}, so comparisons with that level are imprecise."
      detail: "Only {level_rows} rows have {level} for {predictor}, so comparisons with that level are imprecise."
      advice: *merge
    modest:
      brief: "A modest sample: {rows} rows, so the checks can miss things."
      detail: "There are {rows} rows, or {rows_per_coefficient:rough} for each coefficient. That is workable, but the checks have little power."
    enough:
      brief: "Enough rows for a model of this size."
      detail: "There are {rows} rows, or {rows_per_coefficient:rough} for each coefficient."
  missing_data:
    title: "Missing values"
    heading: "Missing values"
    complete:
      brief: "No row was left out for missing values."
      detail: "Every eligible row has all the values that the model needs."
    few:
      brief: "Few rows were left out for missing values."
      detail: "Missing values cost {dropped} of the eligible rows ({share:percent}), too few to be likely to matter."
    some:
      brief: "The rows left out differ little from the rest, so far as can be told."
      detail: >-
        Missing values cost {dropped} of the eligible rows ({share:percent}), most often in {most_missing}. In what
        was recorded, those rows do not differ clearly and materially from the rest.
    some_unknown:
      brief: "Too little is known of the rows left out to compare them."
      detail: >-
        Missing values cost {dropped} of the eligible rows ({share:percent}), most often in {most_missing}.
        Too little was recorded for them to tell whether they differ from the rest.
    some_differ:
      brief: "The rows left out differ from the rest in {differs_in}."
      detail: >-
        Missing values cost {dropped} of the eligible rows ({share:percent}). They differ from the rest in
        {differs_in} (standardised difference {difference:rough}), so the answer may hold less well for such rows.
    uneven:
      brief: "Far more rows are missing for {level} than for the rest of {predictor}."
      detail: >-
        Missing values cost {level_share:percent} of the rows with {level} for {predictor}, against {other_share:percent}
        of the others. If those rows would have differed, the comparison is biased.
      advice: &recover >-
        Most gaps are in {most_missing}. Recover those values; if it is a predictor, see whether the answer holds
        without it in <code>predictors</code>.
      advice/imputable: &impute >-
        Most gaps are in {most_missing}. Recover those values, or set <code>impute: true</code> under
        <code>model</code> to use every row.
    some_in_trial:
      brief: "No group of {predictor} lost clearly and materially more rows than the others."
      detail: >-
        Missing values cost {dropped} of the eligible rows ({share:percent}), most often in {most_missing}:
        {level_share:percent} of those with {level}, against {other_share:percent} of the others. The comparison is fair
        only if the rows lost would have fared like similar rows that stayed.
      advice: *recover
      advice/imputable: *impute
    dropout_moves_answer:
      brief: "Who stopped coming seems to depend on {outcome}, which biases the answer."
      detail: >-
        Dropout seems to be related to earlier {outcome}, so those who stayed are not typical, and this model describes only
        them. Allowing for those who left gives a different and more reliable answer.
      advice: &set_time "Set <code>time: {entry}</code> under <code>model</code>, for a mixed model that allows for missed visits."
      advice/with_changes: &set_time_and >-
        Set <code>time: {entry}</code> under <code>model</code>, for a mixed model that allows for missed visits. It needs
        the subject under <code>id</code>, and no <code>order_by</code>, <code>weights</code> or <code>standard_errors</code>.
    dropout_not_modelled:
      brief: "Who stopped coming depended on {outcome}, which may bias the answer."
      detail: >-
        Dropout was related to earlier {outcome}, so those who stayed are not typical. This model
        describes only them, and one that allows for those who left could not be fitted.
      advice: >-
        Name the visit under <code>time</code>, without <code>weights</code>. Leave out with <code>data.where</code> any
        visit that few attended, and any at which the outcome is fixed, such as baseline.
    dropout_harmless:
      brief: "Who stopped coming depended on {outcome}, with little effect on the answer."
      detail: >-
        Dropout was related to earlier {outcome}, but a model that allows for those who left gives
        much the same answer. Averages at the later visits describe only those who stayed.
      advice: *set_time
      advice/with_changes: *set_time_and
    dropout_modelled:
      brief: "Who stopped coming depended on {outcome}; the model allows for that."
      detail: >-
        Dropout was related to earlier {outcome}. The model allows for that, by taking those who left
        to have gone on like those with the same history who stayed. If they did worse than that, the data cannot show it.
    visits_missed:
      brief: "Subjects missed {missed:percent} of their visits, with no sign that it depended on {outcome}."
      detail: >-
        The subjects analysed missed {missed:percent} of their visits. Whether they came back did not clearly depend on their
        {outcome} so far. The answer holds if they would have fared like those who came.
      advice: *set_time
      advice/with_changes: *set_time_and
    visits_modelled:
      brief: "Subjects missed {missed:percent} of their visits; the model allows for that."
      detail: >-
        The subjects analysed missed {missed:percent} of their visits. The model takes them to have gone on like those with
        the same history who came. If they did worse than that, the data cannot show it.
    imputed:
      brief: "Missing values were imputed, taking them to be missing at random."
      detail: >-
        In {dropped} of the rows ({share:percent}) a value is missing, most often {most_missing}. The gaps were filled by
        multiple imputation, which holds if the recorded values explain why they are missing. The other checks
        use the complete rows.
    imputed_product:
      brief: "Imputing {column} may understate how the effect varies."
      detail: >-
        The model lets the effect of {column} depend on a number. Imputed values follow such a pattern only in part, so
        it may be stronger than it looks here, and the interval may miss the truth.
      advice: >-
        Compare the answer with that from the complete rows. Or make groups of the number, with <code>cut</code> under
        <code>derive</code>, and use those in the interaction: each group is then imputed on its own.
    imputed_curve:
      brief: "The answer depends on how the missing values of {column} are imputed."
      detail: >-
        A gap in {column} is filled from rows that a straight-line equation finds similar. With a curved equation, the
        answer moves by over half a standard error, so the interval may miss the truth.
      advice: >-
        Compare the answer with that from the complete rows. Or let the equation curve: under <code>derive</code>, multiply
        the outcome by itself and by each other numeric predictor, and list those columns in <code>impute.using</code>.
    no_donors:
      brief: "Many rows that lack {column} are unlike any row that has it."
      detail: >-
        A gap in {column} is filled from similar rows, but many gaps lie beyond all the rows where it was recorded.
        Their imputed values are too moderate, which can flatten the answer.
      advice: >-
        Recover some of those values, or use <code>data.where</code> to keep to the kind of rows in which {column} was
        recorded. Compare the answer with that from the complete rows.
    mostly_imputed:
      brief: "Much of the answer rests on imputed values."
      detail: >-
        Missing values take away {missing_information:percent} of the information on an estimate, so it rests largely
        on imputed values. It is biased if the recorded values do not explain why the others are missing.
      advice: >-
        Most gaps are in {most_missing}. Recover those values, or list columns that predict them under
        <code>impute.using</code>. Compare the answer with that from the complete rows.
    many_differ:
      brief: "The rows left out differ from the rest in {differs_in}."
      detail: >-
        Missing values cost {dropped} of the eligible rows ({share:percent}), and those rows differ from the rest in
        {differs_in}. The answer may not hold for the whole group.
      advice: *recover
      advice/imputable: *impute
    outcome_missing:
      brief: "The outcome is missing for {outcome_share:percent} of the rows, so the answer may be biased."
      detail: >-
        In {outcome_share:percent} of the eligible rows, {outcome} is missing. The answer holds only if those rows would
        have fared like similar rows that were measured, and the data cannot show that.
      advice: "Recover those values. If the outcome was never due for some rows, leave them out with <code>data.where</code>."
    most:
      brief: "So many rows were left out that the answer may not hold for all."
      detail: "Missing values cost {dropped} of the eligible rows ({share:percent}). The answer may not hold for the whole group."
      advice: *recover
      advice/imputable: *impute

stacked_rows:
  one: "{rows} of {name}"
  all: "{files}"

refit:
  both: "For “{label}”, this model gives {main}; {change}, it is <strong>{changed}</strong>."
  without_rows: "without {named_rows}"
  mixed: "allowing for those who left"
  curve: "with the curve"
  log_outcome: "on the log scale"
  interaction: "with the interaction"
  intercept: "with an intercept"
  robust: "with robust errors"
  clustered: "allowing for {column}"

tests:
  not_computed: "Not tested: {reason}"
  with_reason: "{reading} ({reason})"
  normality:
    significant: "Significant departure from normality"
    not_significant: "No significant departure from normality"
  variance:
    significant: "Significantly unequal variance"
    not_significant: "No significant change in variance"
  serial:
    significant: "Significant serial correlation"
    not_significant: "No significant serial correlation"
  shape:
    significant: "Significant misfit of shape"
    not_significant: "No significant misfit of shape"
