# The index and the mail.
index:
  run: "{job}, run on {time}: {written} written, {unchanged} unchanged, {failed} failed."
  verdict: {failed: No report, incomplete: Incomplete, caution: Caution, sound: Sound}
  attention: Look at these first
  reason: "Reason: {error}"
  departed: Had a report last time, but is no longer in the data.
  warnings: The report has {count} warnings in all.
  old_rows: Unchanged since {date}. Any row number refers to the file as it was then.
  held: Held, and sent to nobody, until it is released or its data are corrected.
  history: History
  exhibits: Tables and figures
  all_history: The whole folder
  plot: Forest plot of the estimates in the table below
  caption: >-
    Each dot is one report's estimate and its line the confidence interval. A hollow dot has a caution, and an arrow
    runs off the scale. Some of the spread is chance, most of all where rows are few, so this is no ranking.
  column: {site: Report, verdict: Checks, rows: Rows used, estimate: Estimate, files: Files}
  of_rows: of {count}
  file: "{kind} of {label}"
  unchanged: Unchanged since {date}.
  first: First report.
  change:
    since: "Since {date}:"
    verdict: {same: "", caution: "<strong>Newly a caution.</strong>", sound: "<strong>No longer a caution.</strong>"}
    rows: {same: As many rows., changed: "Rows used were {before}."}
    estimate:
      same: The same estimate.
      changed: The estimate was {before}.
      other: The last report estimated something else.
  retired: No longer in the data
  retired_note: These have no current report. Their earlier ones are kept.
  other_job: Also in this folder
  logo: Logo

mail:
  subject: {sound: "{title}", caution: "Caution: {title}", signal: "Signal: {signal}. {subject}"}
  outdated: This report could not be sent at the time, and the data have changed since.
  replaces: Your last report was on {date}.
  change:
    same: The main estimate has not changed.
    estimate: The main estimate was {before} then, and is {after} now.
    small: That change is small beside their uncertainty.
    large: That change is larger than their uncertainty, so it is worth a look.
    other: It estimated something else, so the two cannot be compared.
    rows: The rows used went from {before} to {after}.
    caution: The caution below is new.
    sound: Its caution no longer applies.
  warning: Caution. {warning}
  act: Please read page one before you act on this result.
  signal: The checks found no problem with the analysis, so the signal is what needs your attention.
  sound: The checks found no problem that changes the conclusions.
  attached: The full report for {label}, dated {date}, is attached.
  rows: It uses {used} of {read} rows.
  owner:
    subject: "Reports need attention: {name}"
    opening: These things went wrong or need a decision. Only the owner of the job gets this message.
    standing: "Problems that you were told of before, and that still stand: {count}. The index lists them."
    values: Values from the data are left out of this message. To see them, run report-pipeline check on the config.
    folder: The output folder is {out}
