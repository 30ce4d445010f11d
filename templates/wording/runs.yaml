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
  subject: {sound: "{title}", caution: "Caution: {title}"}
  attached: The report for {label}, dated {date}, is attached.
  outdated: It could not be sent at the time, and the data have changed since.
  warning: Caution. {warning}
  sound: The checks found no problem that changes the conclusions. The report says what they could and could not judge.
  rows: "Rows used: {used} of {read}."
  replaces: This replaces the report of {date}.
  owner:
    subject: "Reports need attention: {name}"
    opening: These things went wrong or need a decision. Only the owner of the job gets this message.
    values: Values from the data are left out of this message. To see them, run report-pipeline check on the config.
    folder: The output folder is {out}
