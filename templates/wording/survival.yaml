# A time to an event: its curves, the figures read from them, and its own checks.
survival:
  time: "{time}"
  time/no_unit: "time {time}"
  time/years: "{time} ({years} years)"
  trial: >-
    By {horizon}, the risk of {outcome} was <strong>{at_end}</strong> {end_side} against <strong>{at_start}</strong>
    {start_side}; over all of follow-up, the hazard was <strong>{difference}</strong> ({interval}).
  risks: "The risk of {outcome} by {horizon} was {at_end} {end_side} against {at_start} {start_side}."
  risks_of_groups: "The risk of {outcome} by {horizon} was {groups}."
  risk_of_all: "Overall, the risk of {outcome} by {horizon} was {risk}."
  risk_difference: "That is {difference} ({interval})."
  risk_difference/trial: "The risk by then was {difference} ({interval})."
  in_group: "{value} {group}"
  with_limits: "{value} ({confidence:level} CI {low} to {high})"
  medians: "The median time to {outcome} was {times}."
  longer: "{size} longer"
  shorter: "{size} shorter"
  mean:
    clear: >-
      Up to {horizon}, the time without {outcome} averaged <strong>{difference}</strong> {change}
      ({confidence:level} CI {near} to {far}).
    unclear: >-
      The data <strong>do not show</strong> whether, up to {horizon}, the average time without {outcome} was longer or
      shorter {change}: they fit anything from <strong>{low} to {high}</strong>.
    small: "That is less than the {meaningful} that it takes to matter, across the whole interval."
  only_average: "The hazards changed over time, so their ratio is only an average ({interval})."
  average: "That is only an average over follow-up, as the ratio changed with time."
  not_followed: "Some group was not followed as far as {horizon}, so its risk by then is not known."
  endings: "The event was {status} = {event}; {censored:all} counted as censored."
  endings/other: "The event was {status} = {event}; any other value counted as censored."
  endings/none_censored: "The event was {status} = {event}, and no value counted as censored."
  competing: "Follow-up also ended at {others}, so each risk is that of {outcome} coming first, and any hazard is among those with no event yet."
  all: "All"
  difference: "{end} minus {start}"
  not_reached: "Not reached"
  not_reached/limit: "not reached"
  caption:
    title: "Risk of {outcome} over time, by {predictor}."
    title/all: "Risk of {outcome} over time."
    curves: "Kaplan-Meier curves: the share who have had the event."
    competing: "Aalen-Johansen curves: the share who have had the event, allowing for the competing ones."
    bands: "Shading is the {confidence:level} confidence interval (CI)."
    unadjusted: "The curves are not adjusted."
    horizon: "The dashed vertical line marks {horizon}."
    coarse: "To protect individuals, each step joins several events at a round time, and a curve may stop early."
    dashes: "A dash is a number withheld."
    some: "Small groups are not drawn."
  column:
    group: "{group}"
    events: "Events"
    competing: "Competing"
    median: "Median ({confidence:level}\_CI)"
    risk: "Risk by {horizon}, % ({confidence:level}\_CI)"
    mean: "Restricted mean ({confidence:level}\_CI)"
  table:
    caption: "Time to {outcome}"
    caption/unit: "Time to {outcome}, in {unit}"
    unadjusted: "No figure here is adjusted."
    mean: "The restricted mean is the average time without the event, up to {horizon}."
    mean/competing: "The restricted mean is the average time without the event up to {horizon}, which includes any time after a competing event."
    log_rank: "Log-rank test: χ²\_=\_{statistic}, df\_{df}, {p:p}."
    follow_up: "The median follow-up was {follow_up} (reverse Kaplan-Meier)."
    times: "The figures for {time} include those without the event, and so do not estimate how long the event takes."
  axis:
    time: "Follow-up ({unit})"
    time/no_unit: "Follow-up"
    time_for: "{time}. {label}"
    risk: "Risk of {outcome} (%)"
    at_risk: "Number at risk"
    withheld: "–"
    group: "{predictor}: {level}"
    group/bare: "{level}"
    ratio: "Hazard ratio"
    observed: "Observed ÷ expected"
    pull: "Pull (SE)"
    followed: "Still followed (%)"
  alt:
    risks: "The risk of {outcome} rising over time, with the numbers at risk, for {groups:all}."
    followed: "The share of each group that is still followed, over time."
  methods:
    curves: "Risks came from Kaplan-Meier curves, with pointwise intervals on the log-log scale, and were not adjusted."
    competing: >-
      We treated {others:all} as competing with the event. Hazards were therefore cause-specific, and risks came from
      Aalen-Johansen curves, with pointwise intervals on the log-log scale; the risks were not adjusted.
    horizon: "Risks and restricted mean times were taken at {horizon}."
    errors: "Their standard errors were the infinitesimal jackknife’s, which equal Greenwood’s where no event competes."
    clustered: "Their standard errors were the infinitesimal jackknife’s, summed within clusters."
    newcombe: "Where a risk was 0 or 1, its difference had Newcombe’s score interval, on the effective numbers of rows."
    log_rank: "The groups were also compared by the log-rank test of the event’s own hazard."
interval:
  ratio: "ratio {ratio}, {confidence:level} CI {low} to {high}"
methods:
  errors:
    Lin-Wei: >-
      The {confidence:level} confidence intervals and two-sided tests used Lin and Wei’s robust standard errors, for
      {clusters} clusters defined by {column}.
test:
  names: {proportional_hazards: Grambsch-Therneau}
  statistics: {proportional_hazards: "(global) χ²\_=\_{value}, df\_{df}"}
tests:
  proportional_hazards:
    significant: "Significant change in the hazard ratios"
    not_significant: "No significant change in the hazard ratios"
checks:
  proportional_hazards:
    title: "Steadiness over time"
    heading: "Steadiness over time (proportional hazards)"
    how_to_read: "Each point is the rough hazard ratio in one period of follow-up, with its interval. The orange line is the model’s one ratio; points that climb or fall across it show a change."
    few_events:
      brief: "Too few events to tell whether the hazard ratio changes over time."
      detail: "With so few events, a change in the hazard ratio over time would as a rule go unseen."
    one_time:
      brief: "The events are too close in time to tell whether the hazard ratio changes."
      detail: "The events that bear on the answer fall at one time, so no change over time could show."
    proportional:
      brief: "No sign that the hazard ratio changes over time."
      detail: "The data show no clear change in the hazard ratio from early to late follow-up."
    drifts:
      brief: "The hazard ratio changes somewhat over time, but tells the same story."
      detail: "The hazard ratio ({comparison}) falls over time ({p_value:p}), but not by enough to tell another story. The model’s ratio is a fair average."
      detail/rises: "The hazard ratio ({comparison}) rises over time ({p_value:p}), but not by enough to tell another story. The model’s ratio is a fair average."
    may_change:
      brief: "The hazard ratio may change over time, so read it as an average, and see the curves."
      detail: >-
        There is some sign that the hazard ratio ({comparison}) falls over time ({p_value:p}), which chance could explain.
        If it does, the model’s ratio is an average that describes neither early nor late follow-up.
      detail/rises: >-
        There is some sign that the hazard ratio ({comparison}) rises over time ({p_value:p}), which chance could explain.
        If it does, the model’s ratio is an average that describes neither early nor late follow-up.
    reverses:
      brief: "The difference by {predictor} reverses over time, so one hazard ratio misdescribes it."
      detail: >-
        The difference reverses over time: the hazard ({comparison}) was higher up to about {time}, and lower after about
        {later_time}. One ratio misdescribes that, and depends on how long follow-up lasted.
      detail/rises: >-
        The difference reverses over time: the hazard ({comparison}) was lower up to about {time}, and higher after about
        {later_time}. One ratio misdescribes that, and depends on how long follow-up lasted.
      advice: &by_curves >-
        Go by the curves, and for two groups by the risks and restricted means, which do not assume one ratio. Set the
        outcome’s <code>horizon</code> to the time that matters.
    fades:
      brief: "The difference by {predictor} is mostly early, so one hazard ratio misdescribes it."
      detail: >-
        The difference in hazard ({comparison}) came early, and little of it was left after about {later_time}. One ratio
        misdescribes that, and depends on how long follow-up lasted.
      advice: *by_curves
    emerges:
      brief: "The difference by {predictor} is mostly late, so one hazard ratio misdescribes it."
      detail: >-
        The difference in hazard ({comparison}) came late, and there was little of it up to about {time}. One ratio
        misdescribes that, and depends on how long follow-up lasted.
      advice: *by_curves
    adjuster:
      brief: "The hazard ratio of {predictor}, an adjustment, changes over time; the answer stands."
      detail: "The hazard ratio of {predictor} changes over time ({p_value:p}). It is only an adjustment, and the answer does not depend on that."
    adjuster_moves_answer:
      brief: "Allowing for a change over time in the ratio of {predictor} moves the answer."
      detail: "The hazard ratio of {predictor} changes over time, so the model adjusts for it poorly, and allowing for that moves the main estimate."
      advice: "Estimate the answer within its levels, or within bands of it, by naming them under <code>subgroups</code>."
  follow_up:
    title: "Length of follow-up"
    heading: "Length of follow-up (censoring)"
    how_to_read: "Each line is a group, as in the curves of risk: the share still followed, among those without an event. Lines far apart mean unequal follow-up."
    complete:
      brief: "Nobody’s follow-up ended early."
      detail: "Every row was followed until an event or until the horizon."
    no_groups:
      brief: "Some follow-up ended early, and there are no groups in which to compare that."
      detail: &assumed "The methods assume that those whose follow-up ended early would have fared like those who stayed, which the data cannot show."
    even:
      brief: "The groups were followed for about as long."
      detail: *assumed
    somewhat_uneven:
      brief: "One group of {predictor} was followed for a somewhat shorter time."
      detail: &uneven >-
        By {time}, follow-up had ended early for {left:percent} of those with {predictor} {level}, against
        {other_left:percent} of those with {other_level}. If they left for reasons to do with their health, or began in
        another period, the comparison is biased.
    uneven:
      brief: "One group of {predictor} was followed for a much shorter time."
      detail: *uneven
      advice: >-
        Find out why follow-up ended. If one group began later, add the date of entry to <code>predictors</code>; if
        subjects left, recover their outcomes, or set an earlier <code>horizon</code>.
  linearity:
    few_events:
      brief: "Too few events to rule out a curve."
      detail: "With so few events, only a very strong curve would show."
  influence:
    few_events:
      brief: "Too few events to tell an unusual row from the rest."
      detail: "With so few events, each has a large say in the result."
  independence:
    no_groups_seen:
      brief: "No sign that the rows depend on one another."
      detail: "No column of the file puts the rows into groups that would widen the intervals. Rows can be related without that showing."
      advice: "If a person or centre gives several rows, name its column under <code>id</code> or <code>cluster</code>."
